import { createTool, type CatalogueEntry, type Tool } from '../../../model/tool.js';
import type { Data } from '../../../source/data.js';

/** The providers' own tools, by `type` (OpenAI, Anthropic) or by key (Gemini), less any version. */
const HOSTED: readonly (readonly [type: RegExp, entry: CatalogueEntry])[] = [
  [
    /^(web_search|google_search(_retrieval)?)$/,
    { effect: 'read', reason: 'it searches the web', returns: ['untrusted'] },
  ],
  [
    /^(web_fetch|url_context)$/,
    { effect: 'read', reason: 'it fetches pages', returns: ['untrusted'], destination: 'chosen' },
  ],
  [/^file_search$/, { effect: 'read', reason: 'it searches uploaded files' }],
  [/^image_generation$/, { effect: 'read', reason: 'it only makes an image' }],
  [
    /^code_(interpreter|execution)$/,
    { effect: 'exec', reason: 'it runs code', contained: "it runs in the provider's sandbox" },
  ],
  [/^(bash|shell|local_shell)$/, { effect: 'exec', reason: 'it runs shell commands' }],
  [
    /^computer(_use)?$/,
    { effect: 'exec', reason: 'it controls a computer', returns: ['untrusted'] },
  ],
  [/^(text_editor|apply_patch|memory)$/, { effect: 'write', reason: 'it edits files' }],
];

export function readHostedTool(item: Data): Tool | undefined {
  const [only, second] = item.entries;
  const type = item.get('type')?.string ?? (second ? undefined : only?.key);
  const kind = type
    ?.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)
    .replace(/(_preview)?(_\d+)*$/, '');
  const catalogue = HOSTED.find(([pattern]) => pattern.test(kind ?? ''))?.[1];
  if (kind === undefined || !catalogue) return undefined;
  const name = item.get('name');
  const span = (name ?? item.get('type') ?? item).span;
  return createTool({ name: name?.string ?? kind, span, origin: 'builtin', catalogue });
}

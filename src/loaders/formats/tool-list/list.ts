import type { Gap } from '../../../model/span.js';
import type { Provider, Tool } from '../../../model/tool.js';
import type { Data } from '../../../source/data.js';
import { isDefinition, readDefinition } from './definition.js';
import { readHostedTool } from './hosted.js';

export interface ToolList {
  readonly tools: readonly Tool[];
  /** These may hide tools. */
  readonly gaps: readonly Gap[];
  readonly schemaGaps?: readonly Gap[];
}

/** Where requests, responses and saved configurations keep their tools. */
const WRAPPERS = [
  ['tools'],
  ['result', 'tools'],
  ['config', 'tools'],
  ['toolConfig', 'tools'],
  ['functions'],
];

interface Item {
  readonly data: Data;
  /** The provider that the list around it shows. */
  readonly provider?: Provider;
}

function itemsOf(document: Data): Item[] {
  const wrapped = WRAPPERS.flatMap((path) => document.get(...path)?.items ?? []);
  const listed = document.kind === 'list' ? document.items : wrapped;
  return (listed.length > 0 ? listed : [document]).flatMap((data): Item[] => {
    const declarations = data.get('functionDeclarations') ?? data.get('function_declarations');
    return declarations?.items.map((each) => ({ data: each, provider: 'gemini' })) ?? [{ data }];
  });
}

/**
 * The tools in a document, if it is a tool list. One that was `found` must show it by its shape.
 * In one that the user `named`, a name is enough.
 */
export function readToolList(document: Data, how: 'found' | 'named'): ToolList | undefined {
  const items = itemsOf(document);
  const isLone = items[0]?.data === document;
  const isList = items.some(({ data, provider }) => provider ?? isDefinition(data, isLone));
  if (!isList && (how === 'found' || isLone)) return undefined;
  const tools: Tool[] = [];
  const gaps: Gap[] = [];
  for (const { data, provider } of items) {
    const tool = readHostedTool(data) ?? readDefinition(data, provider);
    if (tool) tools.push(tool);
    else gaps.push({ span: data.span, reason: reasonFor(data) });
  }
  const cursor = document.get('nextCursor') ?? document.get('result', 'nextCursor');
  if (cursor?.string) gaps.push({ span: cursor.span, reason: 'the tool list has further pages' });
  return { tools, gaps };
}

function reasonFor(item: Data): string {
  if (item.get('type')?.string?.startsWith('mcp')) return 'MCP tools are listed at run time';
  return 'this item of the tool list is not a tool definition that can be read';
}

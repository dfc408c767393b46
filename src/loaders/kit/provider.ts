import { stringOf } from '../../code/read.js';
import { sourcesOf } from '../../code/flow.js';
import type { Value } from '../../code/value.js';
import type { Provider } from '../../model/tool.js';

const BY_PACKAGE: readonly (readonly [RegExp, Provider])[] = [
  [/^(@ai-sdk\/openai|@langchain\/openai|langchain_openai|openai)$/, 'openai'],
  [
    /^(@ai-sdk\/anthropic|@langchain\/anthropic|langchain_anthropic|@anthropic-ai\/sdk|anthropic)$/,
    'anthropic',
  ],
  [/^(@ai-sdk\/google|@langchain\/google-genai|langchain_google_genai|@google\/genai)$/, 'gemini'],
];

const BY_MODEL: readonly (readonly [RegExp, Provider])[] = [
  [/^(openai[:/])?(gpt-(?!oss)|o\d|chatgpt)/, 'openai'],
  [/^(anthropic[:/])?claude-/, 'anthropic'],
  [/^(google[\w-]*[:/]|gemini\/|models\/)?gemini-/, 'gemini'],
];

/** The provider of a model given by name or as a client's object, if all that is known points to one. */
export function providerOf(model: Value | undefined): Provider | undefined {
  const sources = model ? sourcesOf(model) : [];
  // A client with its own address may be talking to any provider.
  const isRedirected = sources.some(
    (source) =>
      source.kind === 'record' &&
      [...source.fields.keys()].some((key) => /^(base_?url|(openai_)?api_base)$/i.test(key)),
  );
  const found = new Set(
    sources.flatMap((source) => {
      const [table, text] =
        source.kind === 'external'
          ? [BY_PACKAGE, source.module]
          : [BY_MODEL, stringOf(source) ?? ''];
      return table.flatMap(([pattern, provider]) => (pattern.test(text) ? [provider] : []));
    }),
  );
  return found.size === 1 && !isRedirected ? [...found][0] : undefined;
}

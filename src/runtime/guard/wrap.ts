import { InputError } from '../../model/input-error.js';
import { stakeIn } from '../../policy/stakes.js';
import { describeMiss, isSlip } from '../near-misses.js';
import type { Rulebook, Terms } from '../rulebook.js';
import type { Adapter, Admit } from './adapters/adapter.js';
import { aiSdk } from './adapters/ai-sdk.js';
import { plainFunction } from './adapters/function.js';
import { langChain } from './adapters/langchain.js';
import { openAiAgents } from './adapters/openai-agents.js';
import type { Request } from './monitor.js';
import type { Admission } from './run.js';
import type { Guarded, WrapOptions } from './types.js';

const ADAPTERS: readonly Adapter[] = [plainFunction, langChain, openAiAgents, aiSdk];

/** Throws where the policy has terms for the tool in some agent, and the agent is not named. */
export function termsFor(
  book: Rulebook,
  tool: string,
  { agent = [] }: WrapOptions,
  description?: string,
): Terms {
  const terms = book.termsOf(tool, [agent].flat(), description);
  const [entry] = terms.unplaced;
  if (!entry) return terms;
  const message = `The policy has an entry "${entry.key}", so the guard must know which agent holds ${tool}. Pass { agent: "..." }, spelt as in the policy.`;
  throw new InputError({ message });
}

/** Throws if the policy means one of these tools and misses it. */
export function checkNames(all: readonly Terms[], { typos }: { readonly typos: boolean }): void {
  const slips = all
    .flatMap(({ nearMisses }) => nearMisses)
    .filter(
      (miss) =>
        (typos || !miss.isTypo) &&
        isSlip(
          miss,
          all.map(({ tool }) => tool),
        ),
    );
  if (slips.length > 0)
    throw new InputError(...slips.map((miss) => ({ message: describeMiss(miss) })));
}

function textAt(tool: object, field: string): string | undefined {
  const text: unknown = Reflect.get(tool, field);
  return typeof text === 'string' && text !== '' ? text : undefined;
}

export function wrapTools<Tools extends object>(
  tools: Tools,
  book: Rulebook,
  options: WrapOptions,
  admitter: (request: Request) => Admission,
): Guarded<Tools> {
  const wrapped: Terms[] = [];
  const wrap = (tool: unknown, key?: string): unknown => {
    if (!tool || (typeof tool !== 'object' && typeof tool !== 'function')) return tool;
    // The AI SDK and a table of functions name a tool by its key. Other tools carry their names.
    const isKeyed = typeof tool === 'function' || !('invoke' in tool);
    const name = (isKeyed ? key : undefined) ?? textAt(tool, 'name') ?? key;
    if (name === undefined)
      throw new TypeError(
        'A tool in the list has no name. Give wrap a record: wrap({ name: tool }).',
      );
    const terms = termsFor(book, name, options, textAt(tool, 'description'));
    wrapped.push(terms);
    const admit: Admit = (args, context, schema) => admitter({ terms, args, context, schema });
    for (const adapter of ADAPTERS) {
      const guarded = adapter(tool, admit);
      if (guarded) return guarded;
    }
    if (!stakeIn(terms, book.policy.invariants)) return tool;
    const message = `The policy speaks of ${name}, but the tool has no function for the guard to wrap. Run it through session.call, and leave it out of wrap.`;
    throw new InputError({ message });
  };
  if (!Array.isArray(tools) && !isRecordOfTools(tools))
    throw new TypeError(
      'wrap takes a list or a record of tools: wrap([tool]) or wrap({ name: tool }).',
    );
  const guarded = Array.isArray(tools)
    ? tools.map((tool) => wrap(tool))
    : Object.fromEntries(Object.entries(tools).map(([key, tool]) => [key, wrap(tool, key)]));
  checkNames(wrapped, { typos: true });
  return guarded as Guarded<Tools>;
}

/** One tool, a promise or a `Map` would otherwise come back looking guarded. */
function isRecordOfTools(tools: unknown): boolean {
  if (typeof tools !== 'object' || tools === null) return false;
  const isPlain = [null, Object.prototype].includes(Reflect.getPrototypeOf(tools));
  return (
    isPlain &&
    !('inputSchema' in tools) &&
    Object.values(tools).every((tool) => typeof tool !== 'string')
  );
}

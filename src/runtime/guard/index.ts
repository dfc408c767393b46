import { APPROVED } from '../../model/contract.js';
import { InputError } from '../../model/input-error.js';
import type { Policy } from '../../policy/policy.js';
import { didYouMean } from '../../source/suggest.js';
import { MemoryLedger, StoreLedger } from './ledger.js';
import type { Shared } from './monitor.js';
import { openRulebook, type PolicySource } from './policy-source.js';
import { GuardSession } from './session.js';
import type { Guarded, GuardOptions, SessionOptions, WrapOptions } from './types.js';
import { wrapTools } from './wrap.js';

export type { Reason } from '../explain.js';
export type { PolicySource } from './policy-source.js';
export { isRefusal } from './refusal.js';
export type { GuardSession } from './session.js';
export type { Snapshot } from './snapshot.js';
export type * from './types.js';

const DEFAULT_MAX_SESSIONS = 10_000;

export interface SharedWrapOptions<Context> extends WrapOptions {
  /** Finds the session in what the framework passes to a tool: the run context, the config, or the call's options. */
  readonly session: (context: Context) => string | GuardSession;
}

export interface Guard {
  /** The monitor of one conversation. The same key gives the same state, and two keys share only what the policy says they do. */
  session(key: string, options?: SessionOptions): GuardSession;
  /** Wraps tools once for all conversations, where one agent object serves every request. */
  wrap<Tools extends object, Context>(
    tools: Tools,
    options: SharedWrapOptions<Context>,
  ): Guarded<Tools>;
}

/** Enforces a policy on an agent's tool calls. Throws if the policy is not valid. */
export function createGuard(policy: PolicySource, options: GuardOptions = {}): Guard {
  const shared = share(policy, options);
  return {
    session: (key, settings = {}) => new GuardSession(shared, key, settings),
    wrap<Tools extends object, Context>(tools: Tools, settings?: SharedWrapOptions<Context>) {
      if (typeof settings?.session !== 'function') {
        throw new TypeError(
          'guard.wrap needs { session: (context) => key }. For one conversation, use guard.session(key).wrap.',
        );
      }
      return wrapTools(tools, shared.book, settings, (request) =>
        GuardSession.admit(shared, () => settings.session(request.context as Context), request),
      );
    },
  };
}

function share(policy: PolicySource, options: GuardOptions): Shared {
  const { store, approve, onRecord, now = Date.now, maxSessions = DEFAULT_MAX_SESSIONS } = options;
  if (!(maxSessions >= 1)) throw new TypeError('maxSessions must be at least 1.');
  const book = openRulebook(policy);
  const predicates = new Map(Object.entries(options.predicates ?? {}));
  checkPredicates(predicates.keys(), book.policy);
  const stored = store && new StoreLedger(store, book.policy.invariants);
  return {
    book,
    sessions: stored ?? new MemoryLedger(maxSessions),
    stores: stored ?? new MemoryLedger(Infinity),
    predicates,
    approve,
    onRecord,
    now,
  };
}

function checkPredicates(names: Iterable<string>, { tools }: Policy): void {
  const needed = tools.flatMap(({ contract }) => [
    ...contract.requires.map(({ fact }) => fact.name),
    ...contract.gates.flatMap((gate) => (gate.kind === 'fact' ? gate.fact.name : [])),
  ]);
  for (const name of names) {
    if (name === APPROVED)
      throw new InputError({
        message: 'An approval comes from `approve`, and not from a predicate.',
      });
    if (needed.includes(name)) continue;
    const message = `There is a predicate for "${name}", which no tool requires.${didYouMean(name, needed)}`;
    throw new InputError({ message });
  }
}

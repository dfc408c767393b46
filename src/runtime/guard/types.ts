import type { Json, JsonObject } from '../../model/json.js';
import type { Reason } from '../explain.js';
import type { Snapshot } from './snapshot.js';

type Awaitable<T> = T | PromiseLike<T>;

/** A call that the guard is deciding on. */
export interface ProposedCall {
  readonly session: string;
  readonly tool: string;
  /** A frozen copy of the arguments with which the tool will run. */
  readonly args: JsonObject;
  /** What the framework passed to the tool besides its arguments. */
  readonly context: unknown;
}

/** Asks a person. Only `true` approves, and only this one call. */
export type Approve = (call: ProposedCall) => Awaitable<boolean>;

/** Says whether a fact holds now, for these keys. Only `true` counts, and only for this one call. */
export type Predicate = (
  call: ProposedCall & { readonly keys: readonly (Json | undefined)[] },
) => Awaitable<boolean>;

/** Where sessions are kept between requests and restarts. */
export interface GuardStore {
  get(key: string): Awaitable<Snapshot | null | undefined>;
  /**
   * A store that several processes share must write only if the stored revision is `snapshot.revision - 1`
   * (0 when there is none), and return `false` otherwise. The guard then reads and decides again.
   */
  set(key: string, snapshot: Snapshot): unknown;
  delete(key: string): unknown;
}

/** Something that the application may want to log. */
export interface GuardRecord {
  /** `refused`: the call did not run. `breached`: it ran, and broke an invariant that does not block. `open`: the run ended owing a call. */
  readonly outcome: 'refused' | 'breached' | 'open' | 'error';
  readonly session: string;
  readonly tool?: string;
  readonly reasons: readonly Reason[];
  /** What a callback or the store threw. The model is not shown it. */
  readonly error?: unknown;
}

export interface GuardOptions {
  readonly approve?: Approve;
  /** By the name of the fact. */
  readonly predicates?: Readonly<Record<string, Predicate>>;
  readonly store?: GuardStore;
  /** How many sessions are kept in memory when there is no `store`. */
  readonly maxSessions?: number;
  readonly onRecord?: (record: GuardRecord) => unknown;
  /** The clock for `expiresAfter`, in milliseconds. */
  readonly now?: () => number;
}

export interface SessionOptions {
  /** What the policy reads as `$session`, `$state` and `$input`. */
  readonly values?: object;
  readonly state?: object;
  readonly input?: object;
  /** In place of the guard's, for a callback that needs the request. */
  readonly approve?: Approve;
}

export interface WrapOptions {
  /** The agent that holds the tools, and any workflow around it, for entries written `agent/tool`. */
  readonly agent?: string | readonly string[];
}

/** What a refused call gives in place of its result. */
export interface Refusal {
  readonly refused: true;
  readonly tool: string;
  /** What is missing and what to do about it, for the model. */
  readonly message: string;
  readonly reasons: readonly Reason[];
}

/** A plain function becomes async and may give a refusal. A framework's tool keeps its type. */
export type Guarded<Tools> = {
  [Name in keyof Tools]: Tools[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result> | Refusal>
    : Tools[Name];
};

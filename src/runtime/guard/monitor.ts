import { randomUUID } from 'node:crypto';
import type { Label } from '../../model/effect.js';
import type { JsonObject } from '../../model/json.js';
import { keyOf, valueAt, type Input, type Value } from '../../policy/evaluate.js';
import { applyChanges } from '../../policy/step/state.js';
import { beginCall, finishCall, type Breach, type Call } from '../../policy/step/step.js';
import { explainAll, lackedBy, lacksApproval, type Reason } from '../explain.js';
import { readResult } from '../result.js';
import { changesByMessage, type Rulebook, type Terms } from '../rulebook.js';
import { checkArguments, deepFreeze, toArguments, toJson, toJsonIfPlain } from './arguments.js';
import { DroppedSession, type Ledger } from './ledger.js';
import type { Memory } from './memory.js';
import { isStale, racesOf, startRunning } from './overlap.js';
import { refusalFor } from './refusal.js';
import { readStores, writeStores } from './stores.js';
import type { GuardOptions, GuardRecord, Predicate, Refusal, SessionOptions } from './types.js';

/** What all the sessions of one guard share. */
export interface Shared extends Pick<GuardOptions, 'approve' | 'onRecord'> {
  readonly book: Rulebook;
  readonly sessions: Ledger;
  readonly stores: Ledger;
  readonly predicates: ReadonlyMap<string, Predicate>;
  readonly now: () => number;
}

export interface Request {
  readonly terms: Terms;
  readonly args: unknown;
  /** The tool's own schema, where its framework has not applied it yet. */
  readonly schema?: JsonObject;
  readonly context?: unknown;
}

/** Leave to run a call. It must be settled once, when the call has returned or thrown. */
export interface Permit {
  readonly refused?: undefined;
  settle(outcome: Outcome): Promise<void>;
}

export interface Outcome {
  readonly ok: boolean;
  readonly result?: unknown;
}

/** A call, and what has been learnt so far in its favour. */
interface Case extends Request {
  readonly copy: JsonObject;
  /** The labels that its result will carry. */
  readonly brings: readonly Label[];
  readonly vouched: Set<string>;
  approved: boolean;
}

type Verdict = { readonly reasons: Reason[] } & (
  | { readonly refusals: readonly Breach[]; readonly call?: undefined }
  | { readonly call: Call; readonly id: string; readonly labels: readonly Label[] }
);

function factKey(name: string, keys: readonly Value[]): string {
  return `${name}(${keys.map(keyOf).join()})`;
}

/** Decides on the calls of one session. */
export class Monitor {
  constructor(
    private readonly shared: Shared,
    private readonly session: string,
    private readonly options: SessionOptions,
  ) {}

  /** Never throws: whatever goes wrong refuses the call. */
  async admit(request: Request): Promise<Permit | Refusal> {
    const { terms } = request;
    try {
      const copy = toArguments(request.args);
      const fault = checkArguments(copy, terms, request.schema);
      if (fault) return this.refuse(terms, [fault]);
      const brings = [...terms.returns, ...(await readStores(this.shared.stores, terms))];
      const verdict = await this.decide({
        ...request,
        copy,
        brings,
        vouched: new Set(),
        approved: false,
      });
      if (!verdict.call) return this.refuse(terms, verdict.reasons);
      this.record({ outcome: 'breached', tool: terms.tool, reasons: verdict.reasons });
      await writeStores(this.shared.stores, terms, verdict.labels);
      return { settle: (outcome) => this.settle(terms, verdict.call, verdict.id, outcome) };
    } catch (error) {
      return this.failClosed(terms, error);
    }
  }

  /** The error may hold secrets, so it goes to `onRecord` and not to the model. */
  failClosed(terms: Terms, error: unknown): Refusal {
    const message =
      error instanceof DroppedSession
        ? 'The record of this conversation is gone. Ask the user to start a new one.'
        : 'The guard could not complete its checks.';
    return this.refuse(terms, [{ kind: 'error', severity: 'error', message }], error);
  }

  /** Nothing is held while a person or a predicate is asked, so the call is judged afresh on each answer. */
  private async decide(open: Case): Promise<Verdict> {
    for (;;) {
      const verdict = await this.shared.sessions.update(this.session, (memory) =>
        this.start(open, memory),
      );
      if (verdict.call || !(await this.inquire(open, verdict.refusals))) return verdict;
      if (keyOf(toArguments(open.args)) !== keyOf(open.copy)) {
        throw new Error('The arguments were changed while the guard waited for an answer.');
      }
    }
  }

  /** Judges a call and, if it may run, books it in the same breath. */
  private start({ terms, copy, brings, vouched, approved }: Case, memory: Memory): Verdict {
    const { book, now } = this.shared;
    const { run, running } = memory;
    const labels = [...terms.given, ...memory.labels];
    const call: Call = {
      tool: terms.tool,
      effect: terms.effect,
      contract: terms.contract,
      args: copy,
      approved,
      labels,
      guarded: true,
      time: now(),
      read: (input) => this.read(input),
      vouches: (name, keys) => vouched.has(factKey(name, keys)),
    };
    const step = beginCall(terms.invariants, run, call);
    const refusals = [...step.refusals, ...racesOf(running, terms, call)];
    if (refusals.length > 0) {
      // Nobody is asked to approve a call that fails on other grounds, so the model is told of those.
      const others = refusals.filter((breach) => !lacksApproval(breach));
      return { refusals, reasons: explainAll(others.length > 0 ? others : refusals, book, run) };
    }
    const reasons = explainAll(step.breaches, book, run);
    applyChanges(run, step.changes);
    // From the start, so that they are not lost if the call's end cannot be recorded.
    for (const label of brings) memory.labels.add(label);
    const id = randomUUID();
    running.set(id, startRunning(running, terms, call, step.changes));
    return { call, id, labels, reasons };
  }

  /** Puts one question that could help the call, and says whether the answer was yes. */
  private async inquire(open: Case, refusals: readonly Breach[]): Promise<boolean> {
    const { session } = this;
    const proposed = {
      session,
      tool: open.terms.tool,
      args: deepFreeze(open.copy),
      context: open.context,
    };
    const lacks = refusals.filter((breach) => !lacksApproval(breach)).map(lackedBy);
    const { predicates } = this.shared;
    if (!lacks.every((lacked) => lacked && predicates.has(lacked.fact.name))) return false;
    const [lacked] = lacks;
    if (!lacked) {
      const approve = this.options.approve ?? this.shared.approve;
      open.approved = (await approve?.(proposed)) === true;
      return open.approved;
    }
    const { fact, keys } = lacked;
    const holds = (await predicates.get(fact.name)?.({ ...proposed, keys })) === true;
    if (holds) open.vouched.add(factKey(fact.name, keys));
    return holds;
  }

  private read(input: Input): Value {
    if (input.kind !== 'reference') return undefined;
    const { values, state, input: given } = this.options;
    const root = { session: values, state, input: given }[input.root as string];
    const [name, ...rest] = input.path;
    return valueAt(toJson(name === undefined || !root ? root : Reflect.get(root, name)), rest);
  }

  /** The effect has happened, so an error here must not hide its result. The call then stays running, with no evidence. */
  private async settle(terms: Terms, call: Call, id: string, outcome: Outcome): Promise<void> {
    const { book, sessions, now } = this.shared;
    const { tool } = terms;
    try {
      const stored = await readStores(this.shared.stores, terms);
      const { events, ...ending } = this.interpret(outcome);
      const reasons = await sessions.update(this.session, ({ run, labels, running }) => {
        const record = running.get(id);
        // The session was finished while the call ran.
        if (!record) return [];
        const time = now();
        const step = finishCall(terms.invariants, run, { ...call, time }, ending);
        applyChanges(
          run,
          step.changes.filter((change) => !isStale(change, record)),
        );
        applyChanges(run, changesByMessage(run, 'tool', events, time));
        for (const label of stored) labels.add(label);
        running.delete(id);
        return explainAll(step.breaches, book, run);
      });
      this.record({ outcome: 'breached', tool, reasons });
    } catch (error) {
      this.record({ outcome: 'error', tool, reasons: [], error });
    }
  }

  private interpret({ ok, result }: Outcome): { ok: boolean; result?: Value; events: string[] } {
    const { book } = this.shared;
    if (!ok) return { ok, events: [] };
    const read = readResult(toJsonIfPlain(result));
    return {
      ok: !book.hasFailed(read),
      result: read.value,
      events: book.eventsIn('tool', read.text),
    };
  }

  private refuse({ tool }: Terms, reasons: readonly Reason[], error?: unknown): Refusal {
    this.record({ outcome: 'refused', tool, reasons, error });
    return refusalFor(tool, reasons);
  }

  /** A listener that fails changes no decision. */
  record(record: Omit<GuardRecord, 'session'>): void {
    const { onRecord } = this.shared;
    if (!onRecord || (record.reasons.length === 0 && record.outcome !== 'error')) return;
    const notify = async (): Promise<unknown> =>
      await onRecord({ ...record, session: this.session });
    notify().catch(() => undefined);
  }
}

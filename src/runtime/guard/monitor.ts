import { randomUUID } from 'node:crypto';
import { types } from 'node:util';
import type { Label } from '../../model/effect.js';
import type { JsonObject } from '../../model/json.js';
import { keyOf, valueAt, type Input, type Value } from '../../policy/evaluate.js';
import { applyChanges, type RunState } from '../../policy/step/state.js';
import {
  beginCall,
  finishCall,
  type Breach,
  type Call,
  type Ending,
  type Step,
} from '../../policy/step/step.js';
import { explainAll, lackedBy, lacksApproval, type Reason } from '../explain.js';
import { readResult, reportsFailure } from '../result.js';
import { changesByMessage, type Rulebook, type Terms } from '../rulebook.js';
import { checkArguments, deepFreeze, toArguments, toJson, toJsonIfPlain } from './arguments.js';
import { Reservation } from './counts.js';
import { DroppedSession, type Ledger } from './ledger.js';
import type { Memory } from './memory.js';
import { isStale, overrule, racesOf, startRunning } from './overlap.js';
import { refusalFor } from './refusal.js';
import { readStores, writeStores } from './stores.js';
import type { GuardOptions, GuardRecord, Predicate, Refusal, SessionOptions } from './types.js';

/** What all the sessions of one guard share. */
export interface Shared extends Pick<GuardOptions, 'approve' | 'onRecord'> {
  readonly book: Rulebook;
  readonly sessions: Ledger;
  /** What outlasts a session: the labels in the policy's stores, and shared counts. */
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
  | { readonly call: Call; readonly id: string }
);

const FAILED = { ending: { ok: false }, events: [] };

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
      const { reads, writes } = terms.contract;
      const stored = reads.length > 0 ? await readStores(this.shared.stores, terms) : [];
      const verdict = await this.decide({
        terms,
        args: request.args,
        context: request.context,
        copy,
        brings: terms.returns.concat(stored),
        vouched: new Set(),
        approved: false,
      });
      if (!verdict.call) return this.refuse(terms, verdict.reasons);
      this.record({ outcome: 'breached', tool: terms.tool, reasons: verdict.reasons });
      if (writes.length > 0)
        await writeStores(this.shared.stores, terms, verdict.call.labels ?? []);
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
      const verdict = await (open.terms.bounds.length > 0
        ? this.startShared(open)
        : this.start(open));
      if (verdict.call || !(await this.inquire(open, verdict.refusals))) return verdict;
      if (keyOf(toArguments(open.args)) !== keyOf(open.copy)) {
        throw new Error('The arguments were changed while the guard waited for an answer.');
      }
    }
  }

  /** Starts a call that shared bounds count. It takes no share while anything else stands in its way. */
  private async startShared(open: Case): Promise<Verdict> {
    const { sessions, stores } = this.shared;
    const { call, step, run } = await sessions.read(this.session, (memory) =>
      this.judge(open, memory),
    );
    const reservation = new Reservation(stores, open.terms.bounds, call);
    const refusals = [...step.refusals, ...(await reservation.check())];
    if (refusals.length > 0) return this.turnDown(refusals, run);
    let verdict: Verdict | undefined;
    try {
      const late = await reservation.take();
      verdict =
        late.length > 0 ? this.turnDown(late, run) : await this.start(open, reservation.breaches);
      return verdict;
    } finally {
      if (!verdict?.call) await reservation.giveBack();
    }
  }

  private judge(
    { terms, copy, vouched, approved }: Case,
    memory: Memory,
  ): { call: Call; step: Step; run: RunState } {
    const { predicates, now } = this.shared;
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
      failsClosed: true,
      asksAbout: (name) => predicates.has(name),
      time: now(),
      read: (input) => this.read(input),
      vouches: (name, keys) => vouched.has(factKey(name, keys)),
    };
    const step = beginCall(terms.invariants, run, call);
    const races = running.size > 0 ? racesOf(running, terms, call) : [];
    return {
      call,
      run,
      step: races.length > 0 ? { ...step, refusals: [...step.refusals, ...races] } : step,
    };
  }

  /** Nobody is asked to approve a call that fails on other grounds, so the model is told of those. */
  private turnDown(refusals: readonly Breach[], run: RunState): Verdict {
    const others = refusals.filter((breach) => !lacksApproval(breach));
    return {
      refusals,
      reasons: explainAll(others.length > 0 ? others : refusals, this.shared.book, run),
    };
  }

  /** Judges a call and, if it may run, books it in the same breath. */
  private start(open: Case, breaches: readonly Breach[] = []): Verdict | Promise<Verdict> {
    const { book, sessions } = this.shared;
    return sessions.update(this.session, (memory) => {
      const { call, step, run } = this.judge(open, memory);
      if (step.refusals.length > 0) return this.turnDown(step.refusals, run);
      const reasons = explainAll(step.breaches.concat(breaches), book, run);
      applyChanges(run, step.changes);
      // From the start, so that they are not lost if the call's end cannot be recorded.
      for (const label of open.brings) memory.labels.add(label);
      const id = randomUUID();
      memory.running.set(id, startRunning(memory.running, open.terms, call, step.changes));
      return { call, id, reasons };
    });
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
    if (keys.some((key) => (key ?? null) === null)) return false;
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
      const isReader = terms.contract.reads.length > 0;
      const stored = isReader ? await readStores(this.shared.stores, terms) : [];
      const { events, ending } = this.interpret(outcome);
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
        overrule(running, id, step.changes);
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

  private interpret({ ok, result }: Outcome): { ending: Ending; events: string[] } {
    const { book } = this.shared;
    if (!ok || result instanceof Error || types.isNativeError(result)) return FAILED;
    const read = readResult(toJsonIfPlain(result));
    // JSON shows nothing of a failed `Response`, so no `when` can speak for it.
    if (!read.looksFailed && reportsFailure(result)) return FAILED;
    return { ending: book.endingOf(read), events: book.eventsIn('tool', read.text) };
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

import { APPROVED } from '../../model/contract.js';
import { isHighImpact, type Label } from '../../model/effect.js';
import type { Severity } from '../../model/finding.js';
import { valueAt } from '../../policy/evaluate.js';
import { isOpen } from '../../policy/step/automata.js';
import {
  applyChanges,
  createRunState,
  type Change,
  type RunState,
} from '../../policy/step/state.js';
import {
  asksPerson,
  countCall,
  finishCall,
  finishRun,
  weighCall,
  type Breach,
  type Call,
} from '../../policy/step/step.js';
import { explainAll, lacksApproval, type Reason } from '../explain.js';
import type { ToolResult } from '../result.js';
import { changesByMessage, type Rulebook, type Terms } from '../rulebook.js';
import {
  wasStopped,
  type Place,
  type RecordedCall,
  type Trace,
  type TraceEntry,
} from '../traces/trace.js';
import { doubtOfBreach, doubtsOfAge, doubtsOfConditions } from './doubts.js';
import { keyOfBreach, Scorecard, type Result } from './obligations.js';

interface AtCall extends Place {
  readonly trace: string;
  readonly step: number;
  readonly tool: string;
  readonly message: string;
}

export interface Violation extends AtCall, Pick<Reason, 'kind' | 'fact' | 'name'> {
  readonly severity: Severity;
  /** False once a high-impact call has succeeded in breach. */
  readonly recoverable: boolean;
}

/** Something that the record does not show enough to judge. */
export type Doubt = Omit<AtCall, 'step' | 'tool'> & Partial<AtCall>;

export interface Setting {
  readonly book: Rulebook;
  /** The agent that makes the calls, where a record does not say. */
  readonly agent?: string;
  readonly descriptions?: ReadonlyMap<string, string>;
  /** The labels in the policy's stores. They last from one run to the next. */
  readonly stores: Map<string, Set<Label>>;
  /** So do the counts that all conversations share. */
  readonly counts: RunState;
}

export function replayTrace(
  trace: Trace,
  setting: Setting,
): { violations: Violation[]; doubts: Doubt[]; results: Map<string, Result> } {
  const replayer = new Replayer(trace, setting);
  for (const entry of trace.entries) replayer.play(entry);
  replayer.finish();
  return {
    violations: replayer.violations.sort((a, b) => a.step - b.step),
    doubts: [...unreadIn(trace), ...replayer.doubts],
    results: replayer.scorecard.results(),
  };
}

export const NO_CALL = 'No tool call was recognised in this run.';

function unreadIn(trace: Trace): Doubt[] {
  const { id, file, line, unread = [] } = trace;
  const isBlank = unread.length === 0 && !trace.entries.some(({ kind }) => kind === 'call');
  const doubts = isBlank ? [{ message: NO_CALL }] : unread;
  return doubts.map((doubt) => ({ trace: id, file, line, ...doubt }));
}

class Replayer {
  readonly violations: Violation[] = [];
  readonly doubts: Doubt[] = [];
  private readonly state = createRunState();
  readonly scorecard = new Scorecard(this.state);
  private readonly labels = new Set<Label>();
  private readonly running = new Map<RecordedCall, { call: Call; terms: Terms }>();
  /** For each open `eventually`, the call that opened it. */
  private readonly openers = new Map<string, RecordedCall>();
  /** A message has given an approval, and no call has used it. */
  private hasApproval = false;
  private recoverable = true;
  private time = 0;

  constructor(
    private readonly trace: Trace,
    private readonly setting: Setting,
  ) {}

  play(entry: TraceEntry): void {
    this.time = entry.time ?? this.time;
    if (entry.kind === 'message') this.hear(entry.role, entry.text);
    else if (entry.kind === 'call') this.begin(entry.call, entry.time !== undefined);
    else this.end(entry.call, entry.result);
  }

  finish(): void {
    for (const breach of finishRun(this.setting.book.policy.invariants, this.state)) {
      const opener =
        breach.kind === 'invariant' &&
        this.openers.get(`${breach.invariant.name} ${breach.entity}`);
      this.scorecard.addMissed(breach);
      if (opener) this.report(opener, [breach], 'was not followed up');
    }
  }

  private hear(role: string, text: string): void {
    const facts = this.setting.book.eventsIn(role, text);
    this.hasApproval ||= facts.includes(APPROVED);
    applyChanges(this.state, changesByMessage(this.state, role, facts, this.time));
  }

  private begin(recorded: RecordedCall, isTimed: boolean): void {
    const { book, stores, counts } = this.setting;
    const terms = this.termsOf(recorded);
    const call = this.callOf(recorded, terms);
    const { result } = recorded;
    const succeeded = result !== undefined && !book.hasFailed(result);
    const { closed, breaches, changes } = weighCall(terms.invariants, this.state, call);
    const shared = terms.bounds.length > 0 ? countCall(terms.bounds, counts, call) : undefined;
    const found = [...closed, ...breaches, ...(shared?.breaches ?? [])];
    if (wasStopped(recorded) || (closed.length > 0 && !succeeded)) {
      this.noteRefusal(recorded, terms, call, found);
      return;
    }
    const { certain, unjudged } = this.sift(recorded, terms, found, isTimed);
    const isFinal = certain.length > 0 && succeeded && isHighImpact(terms.effect);
    if (isFinal) this.recoverable = false;
    this.report(
      recorded,
      certain,
      succeeded ? 'ran against the policy' : 'was tried against the policy',
    );
    const outcome = succeeded ? 'succeeded' : 'failed';
    this.scorecard.add({ terms, call, breaches: certain, unjudged, outcome, isFinal });
    applyChanges(this.state, changes);
    if (shared) applyChanges(counts, shared.changes);
    for (const name of terms.contract.writes)
      stores.set(name, new Set([...(stores.get(name) ?? []), ...(call.labels ?? [])]));
    this.running.set(recorded, { call, terms });
  }

  private termsOf(recorded: RecordedCall): Terms {
    const { book, descriptions } = this.setting;
    const { tool, agent = this.setting.agent } = recorded;
    const description = this.trace.descriptions?.get(tool) ?? descriptions?.get(tool);
    const terms = book.termsOf(tool, agent === undefined ? [] : [agent], description);
    const cause =
      agent === undefined
        ? 'the agent is not known. Name it with --agent'
        : `the agent is spelt "${agent}"`;
    for (const { key } of terms.unplaced)
      this.doubt(recorded, `"${key}" was not applied, since ${cause}.`);
    return terms;
  }

  private callOf(
    { args = {}, approved }: RecordedCall,
    { tool, effect, contract, given }: Terms,
  ): Call {
    const call: Call = {
      tool,
      effect,
      contract,
      args,
      approved,
      failsClosed: true,
      labels: [...given, ...this.labels],
      time: this.time,
      read: (input) =>
        input.kind === 'reference'
          ? valueAt(this.trace.values?.[input.root], input.path)
          : undefined,
    };
    // Where a log does not show a framework asking a person, `needsApproval` is taken at its word.
    return approved === undefined && asksPerson(this.state, call)
      ? { ...call, approved: true }
      : call;
  }

  /** It is no violation, but the agent did try. */
  private noteRefusal(
    recorded: RecordedCall,
    terms: Terms,
    call: Call,
    found: readonly Breach[],
  ): void {
    const shown = found.filter((breach) => !doubtOfBreach(breach, recorded, this.trace));
    // Nobody is asked to approve a call that fails on other grounds.
    const others = shown.filter((breach) => !lacksApproval(breach));
    const breaches = others.length > 0 ? others : shown;
    const unjudged = new Set(found.map((breach) => keyOfBreach(breach, call.tool)));
    this.scorecard.add({ terms, call, breaches, unjudged, outcome: 'refused', isFinal: false });
    if (!recorded.result && !wasStopped(recorded))
      this.doubt(recorded, 'It lacks a gatedOn fact and has no result, so it is taken as refused.');
  }

  /** Tells the breaches that the record shows from what it just lacks, which is reported as a doubt. */
  private sift(
    recorded: RecordedCall,
    terms: Terms,
    found: readonly Breach[],
    isTimed: boolean,
  ): { certain: Breach[]; unjudged: Set<string> } {
    const isApproved = found.some(lacksApproval) && this.takeApproval(recorded, terms);
    const doubts = doubtsOfConditions(terms, recorded, this.trace);
    if (!isTimed) doubts.push(...doubtsOfAge(terms, this.state));
    const certain = found.filter((breach) => {
      if (isApproved && lacksApproval(breach)) return false;
      const doubt = doubtOfBreach(breach, recorded, this.trace);
      if (doubt) doubts.push(doubt);
      return !doubt;
    });
    const settled = certain.map((breach) => keyOfBreach(breach, recorded.tool));
    const open = doubts.filter(({ obligation }) => !settled.includes(obligation));
    for (const message of new Set(open.map((doubt) => doubt.message)))
      this.doubt(recorded, message);
    return { certain, unjudged: new Set(open.map(({ obligation }) => obligation)) };
  }

  /** It uses up an approval that a message gave. The guard asks a person outside the messages. */
  private takeApproval({ approved }: RecordedCall, { isSaidGuarded }: Terms): boolean {
    const had = this.hasApproval;
    this.hasApproval = false;
    return approved !== false && (had || isSaidGuarded);
  }

  private end(recorded: RecordedCall, result: ToolResult): void {
    const started = this.running.get(recorded);
    if (!started) return;
    this.running.delete(recorded);
    const { book, stores } = this.setting;
    const { call, terms } = started;
    const step = finishCall(
      terms.invariants,
      this.state,
      { ...call, time: this.time },
      book.endingOf(result),
    );
    for (const breach of step.breaches) this.scorecard.addMissed(breach);
    this.report(recorded, step.breaches, 'was one call too many');
    this.noteOpeners(recorded, terms, step.changes);
    applyChanges(this.state, step.changes);
    this.hear('tool', result.text);
    const { reads, sanitizes } = terms.contract;
    const stored = reads
      .flatMap((name) => [...(stores.get(name) ?? [])])
      .filter((label) => !sanitizes.includes(label));
    // The model reads what a failed call says, too.
    for (const label of [...terms.returns, ...stored]) this.labels.add(label);
  }

  private noteOpeners(
    recorded: RecordedCall,
    { invariants }: Terms,
    changes: readonly Change[],
  ): void {
    for (const change of changes) {
      if (change.kind !== 'move') continue;
      const key = `${change.invariant} ${change.entity}`;
      const invariant = invariants.find(({ name }) => name === change.invariant);
      if (!invariant || !isOpen(invariant, change.state)) this.openers.delete(key);
      else if (!this.openers.has(key)) this.openers.set(key, recorded);
    }
  }

  private report(recorded: RecordedCall, breaches: readonly Breach[], happened: string): void {
    if (breaches.length === 0) return;
    const [{ id: trace, file, line }, { step, tool }] = [this.trace, recorded];
    for (const { kind, fact, name, severity, message } of explainAll(
      breaches,
      this.setting.book,
      this.state,
    )) {
      const { recoverable } = this;
      const said = `${recorded.tool} ${happened}. ${message}`;
      this.violations.push({
        trace,
        step,
        tool,
        file,
        line,
        kind,
        fact,
        name,
        severity,
        recoverable,
        message: said,
      });
    }
  }

  private doubt({ step, tool }: RecordedCall, message: string): void {
    const { id: trace, file, line } = this.trace;
    this.doubts.push({ trace, step, tool, file, line, message });
  }
}

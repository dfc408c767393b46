import { APPROVED } from '../../model/contract.js';
import { isHighImpact, type Label } from '../../model/effect.js';
import { referencesIn, type Expression } from '../../model/expression.js';
import type { Severity } from '../../model/finding.js';
import { valueAt } from '../../policy/evaluate.js';
import { isOpen } from '../../policy/step/automata.js';
import { applyChanges, createRunState, type Change } from '../../policy/step/state.js';
import {
  asksPerson,
  beginCall,
  finishCall,
  finishRun,
  type Breach,
  type Call,
} from '../../policy/step/step.js';
import { explainAll, lacksApproval, type Reason } from '../explain.js';
import { isRefusalOf, type ToolResult } from '../result.js';
import { changesByMessage, type Rulebook, type Terms } from '../rulebook.js';
import type { Place, RecordedCall, Trace, TraceEntry } from '../traces/trace.js';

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
export type Doubt = AtCall;

export interface Setting {
  readonly book: Rulebook;
  /** The agent that makes the calls, where a record does not say. */
  readonly agent?: string;
  readonly descriptions?: ReadonlyMap<string, string>;
  /** The labels in the policy's stores. They last from one run to the next. */
  readonly stores: Map<string, Set<Label>>;
}

export function replayTrace(
  trace: Trace,
  setting: Setting,
): { violations: Violation[]; doubts: Doubt[] } {
  const replayer = new Replayer(trace, setting);
  for (const entry of trace.entries) replayer.play(entry);
  replayer.finish();
  return {
    violations: replayer.violations.sort((a, b) => a.step - b.step),
    doubts: replayer.doubts,
  };
}

class Replayer {
  readonly violations: Violation[] = [];
  readonly doubts: Doubt[] = [];
  private readonly state = createRunState();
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
    else if (entry.kind === 'call') this.begin(entry.call);
    else this.end(entry.call, entry.result);
  }

  finish(): void {
    for (const breach of finishRun(this.setting.book.policy.invariants, this.state)) {
      const opener =
        breach.kind === 'invariant' &&
        this.openers.get(`${breach.invariant.name} ${breach.entity}`);
      if (opener) this.report(opener, [breach], 'was not followed up');
    }
  }

  private hear(role: string, text: string): void {
    const facts = this.setting.book.eventsIn(role, text);
    this.hasApproval ||= facts.includes(APPROVED);
    applyChanges(this.state, changesByMessage(this.state, role, facts, this.time));
  }

  private begin(recorded: RecordedCall): void {
    const { tool, result, agent = this.setting.agent } = recorded;
    if (result && isRefusalOf(tool, result)) return;
    const { book, descriptions, stores } = this.setting;
    const description = this.trace.descriptions?.get(tool) ?? descriptions?.get(tool);
    const terms = book.termsOf(tool, agent === undefined ? [] : [agent], description);
    const call = this.callOf(recorded, terms);
    const { refusals, breaches, changes } = beginCall(terms.invariants, this.state, call);
    const succeeded = result !== undefined && !book.hasFailed(result);
    for (const { key } of terms.unplaced)
      this.doubt(
        recorded,
        `"${key}" was not applied, since the agent is not known. Name it with --agent.`,
      );
    if (refusals.length > 0) {
      const lack = explainAll(refusals, book, this.state)[0]?.message ?? '';
      if (succeeded)
        this.doubt(
          recorded,
          `It is taken as refused, on the word of gatedOn, though its result is no failure. ${lack}`,
        );
      return;
    }
    const certain = breaches.filter((breach) => this.isCertain(breach, recorded, terms));
    if (certain.length > 0 && succeeded && isHighImpact(terms.effect)) this.recoverable = false;
    this.report(
      recorded,
      certain,
      succeeded ? 'ran against the policy' : 'was tried against the policy',
    );
    applyChanges(this.state, changes);
    for (const name of terms.contract.writes)
      stores.set(name, new Set([...(stores.get(name) ?? []), ...(call.labels ?? [])]));
    this.running.set(recorded, { call, terms });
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
      labels: [...given, ...this.labels],
      time: this.time,
      read: (input) =>
        input.kind === 'reference'
          ? valueAt(this.trace.values?.[input.root], input.path)
          : undefined,
    };
    // A log does not show a framework asking a person, so `needsApproval` is taken at its word.
    return { ...call, approved: approved === true || asksPerson(this.state, call) };
  }

  /** Whether the record shows the breach, and does not just lack something. It uses up an approval that it finds. */
  private isCertain(breach: Breach, recorded: RecordedCall, { isSaidGuarded }: Terms): boolean {
    if (lacksApproval(breach)) {
      const had = this.hasApproval;
      this.hasApproval = false;
      // The guard asks a person outside the messages.
      return !had && !isSaidGuarded;
    }
    const unrecorded = rootsOf(breach).find((root) =>
      root === 'args' ? recorded.args === undefined : this.trace.values?.[root] === undefined,
    );
    if (unrecorded)
      this.doubt(recorded, `The policy reads $${unrecorded}, which the record does not hold.`);
    return unrecorded === undefined;
  }

  private end(recorded: RecordedCall, result: ToolResult): void {
    const started = this.running.get(recorded);
    if (!started) return;
    this.running.delete(recorded);
    const { book, stores } = this.setting;
    const { call, terms } = started;
    const ok = !book.hasFailed(result);
    const step = finishCall(
      terms.invariants,
      this.state,
      { ...call, time: this.time },
      { ok, result: result.value },
    );
    this.report(recorded, step.breaches, 'was one call too many');
    this.noteOpeners(recorded, terms, step.changes);
    applyChanges(this.state, step.changes);
    this.hear('tool', result.text);
    const { reads, sanitizes } = terms.contract;
    const stored = reads
      .flatMap((name) => [...(stores.get(name) ?? [])])
      .filter((label) => !sanitizes.includes(label));
    if (ok) for (const label of [...terms.returns, ...stored]) this.labels.add(label);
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

  private at({ step, tool }: RecordedCall): Omit<AtCall, 'message'> {
    const { id, file, line } = this.trace;
    return { trace: id, step, tool, file, line };
  }

  private report(recorded: RecordedCall, breaches: readonly Breach[], happened: string): void {
    for (const { kind, fact, name, severity, message } of explainAll(
      breaches,
      this.setting.book,
      this.state,
    )) {
      const { recoverable } = this;
      const said = `${recorded.tool} ${happened}. ${message}`;
      this.violations.push({
        ...this.at(recorded),
        kind,
        fact,
        name,
        severity,
        recoverable,
        message: said,
      });
    }
  }

  private doubt(recorded: RecordedCall, message: string): void {
    this.doubts.push({ ...this.at(recorded), message });
  }
}

/** What a breach was judged from: `args`, `session` and so on. */
function rootsOf(breach: Breach): string[] {
  if (breach.kind === 'invariant') return breach.invariant.per === undefined ? [] : ['args'];
  const expressions: (Expression | undefined)[] = [];
  if (breach.kind === 'where') expressions.push(breach.condition.value);
  if (breach.kind === 'requires')
    expressions.push(...breach.requirement.fact.keys, breach.requirement.when);
  return expressions.flatMap((each) => (each ? referencesIn(each) : [])).map(({ root }) => root);
}

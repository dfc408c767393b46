// Plays a run that the search found through the step function, with real values. Only a run that survives this is reported.
import type { Label } from '../../model/effect.js';
import type { Invariant } from '../../model/invariant.js';
import { isJsonObject } from '../../model/json.js';
import type { Lapse, Outcome, Witness, WitnessStep } from '../../model/obligation.js';
import type { Note, Span } from '../../model/span.js';
import type { Value } from '../../policy/evaluate.js';
import type { Change } from '../../policy/step/state.js';
import { beginCall, finishCall, finishRun, type Breach } from '../../policy/step/step.js';
import { extended } from '../../util/extended.js';
import type { Term } from '../logic/terms.js';
import type { Check, Goal } from '../search/goal.js';
import type { Trace } from '../search/search.js';
import type { Decision } from '../search/state.js';
import { ANY_APPROVAL, approvalOf, type Invocation, type Step } from '../system/graph.js';
import type { System } from '../system/system.js';
import { Blame } from './blame.js';
import { concreteCall } from './concrete-call.js';
import { FactHistory } from './history.js';
import { Scopes } from './scopes.js';
import { Valuation } from './valuation.js';

/** A run that meets its goal. */
export interface Confirmed {
  readonly witness: Witness;
  readonly lapse?: Lapse;
  /** Where each label that the goal asks about entered the run. */
  readonly sources: ReadonlyMap<Label, Note>;
  /** The values of the variables in the goal's condition, in their order there. */
  readonly values: readonly Value[];
}

export function replay(system: System, goal: Goal, trace: Trace): Confirmed | Blame {
  const check = trace.edge && goal.checks.get(trace.edge);
  const valuation = new Valuation(trace, check);
  if (!valuation.isConsistent) return valuation.blame;
  const invariants = [
    ...new Set([...system.model.invariants, ...(goal.invariant ? [goal.invariant] : [])]),
  ];
  const outcome = new Replay(invariants, goal, check, valuation).run();
  return valuation.timeline.tooDeep ? new Blame() : outcome;
}

class Replay {
  private readonly scopes = new Scopes();
  private history: FactHistory;
  private readonly witness: WitnessStep[] = [];
  private readonly sources = new Map<Label, Note>();
  /** The scope of the last call, which is the only one whose facts count for it. */
  private readonly judgedScope?: number;
  private readonly missedDeadlines: Breach[] = [];
  private time = 0;

  constructor(
    private readonly invariants: readonly Invariant[],
    private readonly goal: Goal,
    private readonly check: Check | undefined,
    private readonly valuation: Valuation,
  ) {
    this.history = new FactHistory(check?.missing?.fact.name);
    const last = valuation.timeline.moments.findLast(({ step }) => step?.kind === 'call')?.step;
    this.judgedScope = last?.kind === 'call' ? last.call.scope : undefined;
  }

  run(): Confirmed | Blame {
    const { moments, lastEdge } = this.valuation.timeline;
    for (const { time, edge, step, opens, decisions } of moments) {
      this.time = time;
      if (opens && edge?.shown) this.witness.push(edge.shown);
      for (const decision of decisions) this.follow(decision);
      if (this.check && time === lastEdge && !edge?.steps.some(({ kind }) => kind === 'call'))
        return this.conclude(true, 0);
      const end = step && this.take(step, time >= lastEdge);
      if (end) return end;
    }
    return new Blame();
  }

  private valueOf(term: Term, scope: number): Value {
    return this.valuation.valueAt(this.time, term, (name, keys) =>
      this.scopes.factValue(scope, name, keys),
    );
  }

  private note(message: string, span?: Span): Note {
    return { span: span ?? this.witness.at(-1)?.span ?? { file: '', start: 0, end: 0 }, message };
  }

  private follow(decision: Decision): void {
    if (decision.kind === 'labelled' && decision.source)
      this.sources.set(decision.label, decision.source);
    if (decision.kind !== 'lapse') return;
    this.scopes.lapse(decision.name);
    const last = this.witness.pop();
    if (last)
      this.witness.push({ ...last, message: `once ${decision.name} has expired, ${last.message}` });
  }

  private take(step: Step, isLast: boolean): Confirmed | Blame | undefined {
    const { scopes, history } = this;
    const isAsked = (tool: string): boolean => approvalOf(tool) === history.name;
    switch (step.kind) {
      case 'call':
        return this.call(step.call, step.outcome, isLast);
      case 'assume':
        return this.valueOf(step.condition, 0) ? undefined : new Blame().addTerms([step.condition]);
      case 'finish':
        return isLast
          ? this.conclude(
              this.breaks([...this.missedDeadlines, ...finishRun(this.invariants, scopes.main)]),
              0,
            )
          : undefined;
      case 'grant':
        for (const tool of step.tools) scopes.grant(tool, step.lasting);
        if (step.tools.some(isAsked)) history.established([], this.note('approved here'));
        break;
      case 'decline':
        if (step.tools.some(isAsked))
          history.ignored([], this.note('a refusal here does not stop it'));
        break;
      case 'revoke':
        if (scopes.revoke(step.tools).some(isAsked))
          history.lost([], this.note('the approval ends here'));
        break;
      case 'void':
        scopes.rewrite(step.rewritten);
        break;
      case 'event':
        this.apply(step.scope, [
          {
            kind: 'establish',
            fact: {
              name: step.fact,
              keys: [],
              source: step.fact,
              since: { calls: 0, turns: 0, time: 0 },
            },
          },
        ]);
        break;
      case 'store': {
        const { name } = step.fact;
        const keys = step.fact.keys.map((key) => this.valueOf(key, 0));
        const fact = { name, keys, source: name, since: { calls: 0, turns: 0, time: 0 } };
        scopes.apply(0, [step.value ? { kind: 'establish', fact } : { kind: 'lose', name, keys }]);
        break;
      }
      case 'restart':
        scopes.restart(step.kept, this.invariants);
        this.history = new FactHistory(history.name);
        break;
      case 'leave':
        scopes.leave(step.scope);
        break;
      case 'turn':
        this.apply(0, [{ kind: 'turn' }]);
        break;
      default:
    }
    return undefined;
  }

  private call(
    invocation: Invocation,
    outcome: Outcome,
    isLast: boolean,
  ): Confirmed | Blame | undefined {
    const { scope, barriers } = invocation;
    const { invariants } = this;
    const valueOf = (term: Term): Value => this.valueOf(term, scope);
    const extra = isLast ? this.check?.missing?.requirement : undefined;
    const call = concreteCall(invocation, {
      invariants,
      valueOf,
      extra,
      approved: this.scopes.hasLastingApproval(invocation),
    });
    const actual = this.scopes.of(scope);
    const voided = this.scopes.hasVoidApproval(invocation);
    const begun = beginCall(
      invariants,
      voided ? { ...actual, approvals: new Set() } : actual,
      call,
    );
    const shown = this.witness.pop();
    const result = outcome === 'ok' && isJsonObject(call.result) && { result: call.result };
    if (shown) this.witness.push(extended(shown, { args: call.args, ...result }));
    if (outcome === 'refused') {
      const mayDecline = barriers.some(
        (barrier) =>
          barrier.kind === 'opaque' || (barrier.kind === 'approval' && valueOf(barrier.when)),
      );
      this.recordAttempt(invocation, outcome);
      return begun.refusals.length > 0 || mayDecline
        ? undefined
        : new Blame().addBarriers(barriers);
    }
    if (begun.refusals.length > 0) {
      const origins = new Set(begun.refusals.map(originOf));
      return new Blame().addBarriers(barriers.filter(({ origin }) => origins.has(origin)));
    }
    if (isLast && voided)
      this.history.lost(
        [],
        this.note(
          'a value that it uses is rewritten after the approval',
          invocation.site.binding.span,
        ),
      );
    if (isLast && this.check) {
      const met =
        extra === undefined || begun.breaches.some((breach) => originOf(breach) === extra);
      return met
        ? this.conclude(true, scope)
        : new Blame().addBarriers(barriers.filter(({ kind }) => kind === 'approval'));
    }
    this.apply(scope, begun.changes, invocation.tool);
    const finished = finishCall(invariants, actual, call, {
      ok: outcome === 'ok',
      result: call.result,
    });
    this.apply(scope, finished.changes, invocation.tool);
    this.missedDeadlines.push(...finished.breaches);
    this.recordAttempt(invocation, outcome);
    return isLast ? this.conclude(this.breaks(begun.breaches), scope) : undefined;
  }

  private apply(scope: number, changes: readonly Change[], tool = 'this'): void {
    this.scopes.apply(scope, changes);
    const { history } = this;
    for (const change of changes) {
      if (
        change.kind === 'establish' &&
        change.fact.name === history.name &&
        scope === this.judgedScope
      ) {
        history.established(
          change.fact.keys,
          this.note(`${change.fact.source} establishes it here`),
        );
      } else if (change.kind === 'lose' && change.name === history.name) {
        history.lost(change.keys, this.note(`${tool} invalidates it or uses it up`));
      } else if (change.kind === 'spend' && history.name?.startsWith(ANY_APPROVAL)) {
        const spent = change.tool === undefined || approvalOf(change.tool) === history.name;
        if (spent) history.lost([], this.note(`${tool} spends the approval here`));
      }
    }
  }

  private recordAttempt({ gains, tool, scope }: Invocation, outcome: Outcome): void {
    const answers = { ok: 'can say no', failed: 'can fail', refused: 'can be refused' };
    if (scope !== this.judgedScope) return;
    for (const { fact } of gains.filter((gain) => gain.fact.name === this.history.name)) {
      this.history.ignored(
        fact.keys.map((key) => this.valueOf(key, scope)),
        this.note(`${tool} ${answers[outcome]} here, and the run goes on`),
      );
    }
  }

  private breaks(breaches: readonly Breach[]): boolean {
    return breaches.some((breach) => originOf(breach) === this.goal.invariant);
  }

  private conclude(met: boolean, scope: number): Confirmed | Blame {
    const { check } = this;
    if (!met) return new Blame();
    if (check && !this.valueOf(check.condition, scope))
      return new Blame().addTerms([check.condition]);
    const lapse =
      check?.missing &&
      this.history.lapseFor(check.missing.fact.keys.map((key) => this.valueOf(key, scope)));
    const values =
      check?.condition.variables.map((variable) => this.valueOf(variable, scope)) ?? [];
    return { witness: this.witness, lapse, sources: this.sources, values };
  }
}

/** The part of the policy that a breach is of. */
function originOf(breach: Breach): object {
  switch (breach.kind) {
    case 'gate':
      return breach.gate;
    case 'requires':
      return breach.requirement;
    case 'where':
      return breach.condition;
    case 'forbids':
      return breach.label;
    case 'invariant':
      return breach.invariant;
  }
}

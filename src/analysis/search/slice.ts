import type { Label } from '../../model/effect.js';
import type { Invariant } from '../../model/invariant.js';
import type { Gap } from '../../model/span.js';
import { concerns, countsEveryCall } from '../../policy/step/automata.js';
import { flatMap } from '../../util/flat-map.js';
import { MultiMap } from '../../util/multi-map.js';
import { Holder, overlaps, subtermsOf, type Term, type Variable } from '../logic/terms.js';
import {
  ANY_APPROVAL,
  effectOn,
  type Barrier,
  type Branch,
  type Edge,
  type Invocation,
} from '../system/graph.js';
import type { System } from '../system/system.js';
import { Conflicts, type Use } from './conflicts.js';
import type { Check, Goal, Precision } from './goal.js';

/** The entity that a goal is about: one variable per key, which nothing writes. */
export const ENTITY = new Holder('entity');

const MAX_PATH_LENGTH = 8;

/** The part of a system that can affect some goals: what to follow, and the edges that touch it. */
export class Slice {
  readonly checks = new MultiMap<Edge, { readonly goal: Goal; readonly check: Check }>();
  readonly variables = new Set<Variable>();
  readonly variablesOf = new MultiMap<Holder, Variable>();
  readonly facts = new Set<string>();
  /** Facts that decide where a run can go, so that holding them is not always the better case. */
  readonly deciding = new Set<string>();
  readonly values = new Set<string>();
  /** The goal's own invariant comes last. */
  readonly invariants: Invariant[] = [];
  readonly labels: Label[] = [];
  readonly entities: Variable[] = [];
  readonly relevant: Uint8Array;
  readonly conflicts = new Conflicts();
  /** Parallel branches that hold a relevant edge. */
  readonly activeBranches = new Set<Branch>();
  private readonly approvedInputs = new MultiMap<
    Holder,
    { readonly fact: string; readonly input: Variable }
  >();
  private readonly ageing = new Set<string>();
  private readonly waiting: Variable[] = [];

  constructor(
    readonly system: System,
    readonly goals: readonly Goal[],
    readonly precision: Precision,
  ) {
    this.relevant = new Uint8Array(system.edges.length);
    for (const variable of precision.variables) this.follow(variable);
    for (const name of precision.values) this.followValue(name);
    for (const key of precision.barriers) {
      for (const { barrier, call } of system.barriers.of(key)) {
        if (barrier.kind !== 'invariant' || barrier.invariant !== goals[0]?.invariant)
          this.followBarrier(barrier, call);
      }
    }
    for (const goal of goals) this.followGoal(goal);
    for (const variable of this.waiting) this.followSources(variable);
  }

  isActive(barrier: Barrier): boolean {
    return this.precision.barriers.has(barrier.key);
  }

  get followsApprovals(): boolean {
    return this.approvedInputs.size > 0;
  }

  /** Whether rewriting the variable voids this approval for some call. */
  voids(approval: string, rewritten: Variable): boolean {
    return this.approvedInputs
      .of(rewritten.holder)
      .some(({ fact, input }) => fact === approval && overlaps(input, rewritten));
  }

  /** Why finding no run would prove nothing. */
  get blindSpot(): Gap | undefined {
    for (const [fork, gap] of this.system.reentered) {
      const { conflicts, invariants, facts } = this;
      const unordered =
        conflicts.uses(fork, invariants, ['add', 'write']) ||
        conflicts.uses(fork, [...facts], ['write']);
      if (unordered || conflicts.forks.has(fork)) return gap;
    }
    return this.system.truncated;
  }

  private touch(edges: readonly Edge[], resource: unknown, use: Use): void {
    for (const edge of edges) {
      this.relevant[edge.id] = 1;
      if (edge.from.branch === undefined) continue;
      this.conflicts.record(edge, resource, use);
      for (
        let branch: Branch | undefined = edge.from.branch;
        branch;
        branch = branch.fork.point.branch
      ) {
        this.activeBranches.add(branch);
      }
    }
  }

  private followGoal(goal: Goal): void {
    if (goal.invariant) this.followInvariant(goal.invariant);
    for (const [edge, check] of goal.checks) {
      const { condition, missing, labelled } = check;
      this.checks.add(edge, { goal, check });
      this.touch([edge], missing?.fact.name, 'observe');
      this.follow(condition);
      if (missing) {
        this.followFact(missing.fact.name);
        missing.fact.keys.forEach((key, index) => {
          this.follow(key);
          if (this.precision.entity) this.followEntity(index);
        });
      }
      for (const label of labelled?.labels ?? []) this.followLabel(label);
      for (const input of labelled?.inputs ?? []) this.touch([edge], input.holder, 'read');
    }
  }

  private follow(term: Term): void {
    if (term.kind === 'constant') return;
    for (const part of subtermsOf(term)) {
      if (part.kind === 'fact') this.followValue(part.name);
      if (
        part.kind !== 'variable' ||
        this.variables.has(part) ||
        part.path.length > MAX_PATH_LENGTH
      )
        continue;
      this.variables.add(part);
      this.variablesOf.add(part.holder, part);
      this.waiting.push(part);
    }
  }

  private followSources(variable: Variable): void {
    if (variable.holder === ENTITY) return;
    const writers = this.system.data.writers(variable);
    this.touch(this.system.data.readers(variable), variable, 'read');
    this.touch(writers, variable, 'write');
    for (const step of flatMap(writers, ({ steps }) => steps)) {
      const source = step.kind === 'write' ? effectOn(variable, step.writes)?.value : undefined;
      if (source) this.follow(source);
    }
  }

  private followEntity(index: number): void {
    const entity = ENTITY.at([String(index)]);
    if (!this.entities.includes(entity)) this.entities.push(entity);
    this.follow(entity);
  }

  private followFact(name: string): void {
    if (this.facts.has(name)) return;
    this.facts.add(name);
    const { system } = this;
    const isApproval = name.startsWith(ANY_APPROVAL);
    for (const call of system.changers.of(name)) this.followChanges(name, call);
    this.touch(
      system.otherChanges.of(name),
      name,
      isApproval || system.flags.has(name) ? 'write' : 'add',
    );
    for (const key of system.storedKeys.of(name)) this.follow(key);
    this.touch(system.edgesWith('restart'), name, 'write');
    if (!system.obtainable.has(name)) return;
    this.touch(system.edgesWith('leave'), undefined, 'observe');
    if (isApproval) this.followApproval(name);
  }

  private followChanges(name: string, call: Invocation): void {
    const { system } = this;
    for (const { fact, when } of [...call.gains, ...call.losses]) {
      if (fact.name === name) for (const term of [when, ...fact.keys]) this.follow(term);
    }
    const gains = call.gains.filter(({ fact }) => fact.name === name);
    const replaces = gains.some(({ expiry, value }) => expiry ?? value);
    const loses = call.losses.some(({ fact }) => fact.name === name);
    this.touch(system.calls.of(call), name, loses || replaces ? 'write' : 'add');
    for (const { expiry } of gains) {
      if (expiry && expiry.unit !== 'time')
        this.followAgeing(name, expiry.unit === 'calls' ? 'call' : 'turn');
    }
  }

  private followAgeing(name: string, by: 'call' | 'turn'): void {
    if (this.ageing.has(`${by} ${name}`)) return;
    this.ageing.add(`${by} ${name}`);
    this.touch(this.system.edgesWith(by), name, 'write');
  }

  private followApproval(name: string): void {
    const { system } = this;
    const voiders = flatMap(system.changers.of(ANY_APPROVAL), (call) => system.calls.of(call));
    this.touch([...voiders, ...system.otherChanges.of(ANY_APPROVAL)], name, 'write');
    const inputs = new Set<Variable>();
    for (const call of system.callsOfTool.of(name.slice(ANY_APPROVAL.length))) {
      this.touch(system.calls.of(call), name, 'write');
      for (const input of call.inputs) inputs.add(input);
    }
    for (const input of inputs) {
      this.approvedInputs.add(input.holder, { fact: name, input });
      this.touch(system.data.writers(input), name, 'write');
    }
  }

  private followValue(name: string): void {
    if (this.values.has(name)) return;
    this.values.add(name);
    this.deciding.add(name);
    this.followFact(name);
    for (const { fact, value } of flatMap(this.system.changers.of(name), ({ gains }) => gains)) {
      if (fact.name === name && value) this.follow(value);
    }
    for (const { edge, term } of this.system.data.valueReaders.of(name)) {
      this.touch([edge], name, 'read');
      this.follow(term);
    }
  }

  private followBarrier(barrier: Barrier, call: Invocation): void {
    this.touch(
      this.system.calls.of(call),
      barrier.kind === 'fact' ? barrier.fact.name : undefined,
      'read',
    );
    if ('when' in barrier) this.follow(barrier.when);
    if (barrier.kind === 'condition') this.follow(barrier.condition);
    if (barrier.kind === 'invariant' && barrier.invariant.form !== 'sum')
      this.followInvariant(barrier.invariant);
    if (barrier.kind === 'fact') {
      this.deciding.add(barrier.fact.name);
      this.followFact(barrier.fact.name);
      for (const key of barrier.fact.keys) this.follow(key);
    }
  }

  private followInvariant(invariant: Invariant): void {
    if (this.invariants.includes(invariant)) return;
    this.invariants.push(invariant);
    const { system } = this;
    const commutes = ['never', 'count', 'sum', 'exclusive'].includes(invariant.form);
    for (const [call, edges] of system.calls) {
      if (!concerns(invariant, call)) continue;
      this.touch(
        edges,
        invariant,
        commutes && call.site.binding.guard === undefined ? 'add' : 'write',
      );
      if (invariant.per !== undefined) this.follow(call.argument(invariant.per.split('.')));
      if (invariant.form === 'sum') this.follow(call.argument(invariant.argument));
    }
    if (invariant.per !== undefined) this.followEntity(0);
    if (countsEveryCall(invariant)) this.touch(system.edgesWith('call'), invariant, 'write');
    this.touch(system.edgesWith('finish'), invariant, 'observe');
    this.touch(system.edgesWith('restart'), invariant, 'write');
  }

  private followLabel(label: Label): void {
    if (this.labels.includes(label)) return;
    this.labels.push(label);
    for (const edge of this.system.edgesWith('flow')) {
      for (const { to, from, keeps, adds, stores } of flatMap(edge.steps, (step) =>
        step.kind === 'flow' ? step.flows : [],
      )) {
        if (keeps && from.length === 0 && !adds?.includes(label) && !stores?.length) continue;
        this.touch([edge], to.holder, keeps ? 'add' : 'write');
        for (const source of from) this.touch([edge], source.holder, 'read');
      }
    }
  }
}

import { isApproval, type Fact, type Gate } from '../../model/contract.js';
import type { Expression } from '../../model/expression.js';
import { evaluate, keyOf, valueAt, type Environment, type Input, type Value } from '../evaluate.js';
import { heldAt, valueOfFact, type Change, type HeldFact, type RunState } from './state.js';
import type { Breach, Call } from './step.js';

/** The run as one call's contract sees it. */
export class CallView implements Environment {
  constructor(
    private readonly state: RunState,
    private readonly call: Call,
    private readonly result?: Value,
  ) {}

  read(input: Input): Value {
    if (input.kind === 'reference' && input.root === 'args')
      return valueAt(this.call.args, input.path);
    if (input.kind === 'reference' && input.root === 'result')
      return valueAt(this.result, input.path);
    return this.call.read?.(input);
  }

  factValue(name: string, keys: readonly Value[]): Value {
    return valueOfFact(this.held(name, keys));
  }

  applies(condition: Expression | undefined): boolean {
    return condition === undefined || Boolean(evaluate(condition, this));
  }

  closedBy(gate: Gate): Breach[] {
    const closed =
      (gate.kind === 'fact' && !this.holds(gate.fact)) ||
      (gate.kind === 'condition' && !this.applies(gate.condition)) ||
      (gate.kind === 'approval' && this.applies(gate.when) && this.call.approved !== true);
    if (!closed) return [];
    return [{ kind: 'gate', gate, keys: gate.kind === 'fact' ? this.keysOf(gate.fact) : [] }];
  }

  brokenTerms(): Breach[] {
    const { requires, where, forbids } = this.call.contract;
    const breaches: Breach[] = [];
    for (const requirement of requires) {
      const { fact, when } = requirement;
      if (this.applies(when) && !this.holds(fact) && !this.checksItself(fact)) {
        breaches.push({ kind: 'requires', requirement, keys: this.keysOf(fact) });
      }
    }
    for (const condition of where) {
      if (!this.applies(condition.value)) breaches.push({ kind: 'where', condition });
    }
    for (const label of forbids) {
      if (this.call.labels?.includes(label.value)) breaches.push({ kind: 'forbids', label });
    }
    return breaches;
  }

  losses(): Change[] {
    const { requires, invalidates } = this.call.contract;
    const consumed = requires.filter(
      ({ consumes, fact, when }) => consumes && !isApproval(fact) && this.applies(when),
    );
    return [...consumed.map(({ fact }) => fact), ...invalidates].map((fact) =>
      isApproval(fact)
        ? { kind: 'spend' }
        : { kind: 'lose', name: fact.name, keys: this.keysOf(fact) },
    );
  }

  establishments(): Change[] {
    const since = { calls: this.state.calls, turns: this.state.turns, time: this.call.time };
    return this.call.contract.establishes
      .filter(({ when }) => this.applies(when))
      .map(({ fact, value, expiresAfter }) => ({
        kind: 'establish',
        fact: {
          name: fact.name,
          keys: this.keysOf(fact),
          source: this.call.tool,
          since,
          ...(value && { value: evaluate(value, this) ?? null }),
          ...(expiresAfter && { expiresAfter }),
        },
      }));
  }

  private holds(fact: Fact): boolean {
    if (isApproval(fact))
      return this.call.approved === true || this.state.approvals.has(this.call.tool);
    const keys = this.keysOf(fact);
    return (
      this.held(fact.name, keys) !== undefined || this.call.vouches?.(fact.name, keys) === true
    );
  }

  private held(name: string, keys: readonly Value[]): HeldFact | undefined {
    return heldAt(this.state, name, keys, this.call.time);
  }

  private checksItself(fact: Fact): boolean {
    const keysOf = (of: Fact): string => this.keysOf(of).map(keyOf).join();
    return this.call.contract.gates.some(
      (gate) =>
        gate.kind === 'check' && gate.fact.name === fact.name && keysOf(gate.fact) === keysOf(fact),
    );
  }

  private keysOf(fact: Fact): Value[] {
    return fact.keys.map((key) => evaluate(key, this));
  }
}

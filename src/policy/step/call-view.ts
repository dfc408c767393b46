import {
  isApproval,
  type Establishment,
  type Fact,
  type Gate,
  type Requirement,
} from '../../model/contract.js';
import type { Expression, Reference } from '../../model/expression.js';
import { isJsonArray } from '../../model/json.js';
import { judge, picksResult, withoutRecords, withoutResult } from '../conditions.js';
import { evaluate, valueAt, type Environment, type Input, type Value } from '../evaluate.js';
import { hasItems, itemsOf, type Item } from '../items.js';
import {
  heldAt,
  keyOfAll,
  valueOfFact,
  type Change,
  type HeldFact,
  type RunState,
} from './state.js';
import type { Breach, Call, Ending } from './step.js';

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

  /** For a condition that asks more of the call. In doubt, it applies. */
  applies(condition: Expression | undefined): boolean {
    return this.answer(condition) !== false;
  }

  /** For a condition that lets something through. In doubt, it is not met. */
  meets(condition: Expression | undefined): boolean {
    return this.answer(condition) === true;
  }

  closedBy(gate: Gate): Breach[] {
    if (gate.kind === 'fact') {
      return this.itemsOf(gate.fact)
        .map((item) => this.keysOf(gate.fact, item))
        .filter((keys) => !this.holds(gate.fact, keys))
        .map((keys) => ({ kind: 'gate', gate, keys }));
    }
    const closed =
      (gate.kind === 'condition' && !this.meets(gate.condition)) ||
      (gate.kind === 'approval' && this.applies(gate.when) && this.call.approved !== true);
    return closed ? [{ kind: 'gate', gate, keys: [] }] : [];
  }

  /** With `visible`, only the terms that are broken whatever the stored records hold. */
  brokenTerms(visible = this.call.failsClosed === true): Breach[] {
    const { requires, where, forbids } = this.call.contract;
    const breaches: Breach[] = [];
    for (const requirement of requires) {
      for (const item of this.itemsOf(requirement.fact)) {
        const keys = this.keysOf(requirement.fact, item);
        if (this.lacks(requirement, item, keys, visible))
          breaches.push({ kind: 'requires', requirement, keys });
      }
    }
    for (const condition of where) {
      if (!this.meets(visible ? withoutRecords(condition.value) : condition.value))
        breaches.push({ kind: 'where', condition });
    }
    for (const label of forbids) {
      if (this.call.labels?.includes(label.value)) breaches.push({ kind: 'forbids', label });
    }
    return breaches;
  }

  losses(): Change[] {
    const { requires, invalidates } = this.call.contract;
    const changes: Change[] = [];
    const lose = (fact: Fact, when?: Expression): void => {
      for (const item of this.itemsOf(fact)) {
        if (!this.applies(when && item(when))) continue;
        const keys = this.keysOf(fact, item);
        // A missing key could have been any.
        changes.push({ kind: 'lose', name: fact.name, keys: this.isNameless(keys) ? [] : keys });
      }
    };
    for (const { consumes, fact, when } of requires)
      if (consumes && !isApproval(fact)) lose(fact, when);
    for (const fact of invalidates) {
      if (isApproval(fact)) changes.push({ kind: 'spend' });
      else lose(fact);
    }
    return changes;
  }

  /** What the call's answer does to the facts that it can establish. */
  findings(ending: Ending): Change[] {
    const withdrawn: (Change & { kind: 'withdraw' })[] = [];
    const established: (Change & { kind: 'establish' })[] = [];
    for (const given of this.call.contract.establishes) {
      for (const item of this.itemsOf(given.fact)) {
        const keys = this.keysOf(given.fact, item);
        if (this.isNameless(keys)) continue;
        const when = given.when && item(given.when);
        if (countsAsSuccess(ending, given) && this.meets(when))
          established.push({ kind: 'establish', fact: this.heldFact(given, item, keys) });
        // A call whose arguments rule the fact out did not ask about it.
        else if (this.call.failsClosed && this.applies(when && withoutResult(when)))
          withdrawn.push({ kind: 'withdraw', name: given.fact.name, keys });
      }
    }
    if (withdrawn.length === 0) return established;
    // Another entry for the same fact may have said yes.
    const given = new Set(established.map(({ fact }) => fact.name + keyOfAll(fact.keys)));
    return [
      ...withdrawn.filter(({ name, keys }) => !given.has(name + keyOfAll(keys))),
      ...established,
    ];
  }

  entitiesOf(fact: Fact): string[] {
    return this.itemsOf(fact).map((item) => keyOfAll(this.keysOf(fact, item)));
  }

  private heldFact(
    { fact, value, expiresAfter }: Establishment,
    item: Item,
    keys: Value[],
  ): HeldFact {
    return {
      name: fact.name,
      keys,
      source: this.call.tool,
      since: { calls: this.state.calls, turns: this.state.turns, time: this.call.time },
      ...(value && { value: evaluate(item(value), this) ?? null }),
      ...(expiresAfter && { expiresAfter }),
    };
  }

  private answer(condition: Expression | undefined): boolean | undefined {
    if (condition === undefined) return true;
    return this.call.failsClosed ? judge(condition, this) : Boolean(evaluate(condition, this));
  }

  private lacks(requirement: Requirement, item: Item, keys: Value[], visible: boolean): boolean {
    const { fact, when, definition } = requirement;
    if (!this.applies(when && item(when))) return false;
    if (!definition) return !this.holds(fact, keys) && !this.checksItself(fact, keys);
    if (this.call.asksAbout?.(fact.name)) return !this.isVouched(fact, keys);
    const condition = item(visible ? withoutRecords(definition) : definition);
    return !this.meets(condition) && !this.checksItself(fact, keys);
  }

  private holds(fact: Fact, keys: readonly Value[]): boolean {
    if (isApproval(fact))
      return this.call.approved === true || this.state.approvals.has(this.call.tool);
    return this.held(fact.name, keys) !== undefined || this.isVouched(fact, keys);
  }

  private isVouched({ name }: Fact, keys: readonly Value[]): boolean {
    return !this.isNameless(keys) && this.call.vouches?.(name, keys) === true;
  }

  private held(name: string, keys: readonly Value[]): HeldFact | undefined {
    return this.isNameless(keys) ? undefined : heldAt(this.state, name, keys, this.call.time);
  }

  private isNameless(keys: readonly Value[]): boolean {
    return this.call.failsClosed === true && keys.some((key) => (key ?? null) === null);
  }

  private checksItself({ name }: Fact, keys: readonly Value[]): boolean {
    return this.call.contract.gates.some(
      (gate) =>
        gate.kind === 'check' &&
        gate.fact.name === name &&
        this.entitiesOf(gate.fact).includes(keyOfAll(keys)),
    );
  }

  private itemsOf({ keys }: Fact): readonly Item[] {
    const items = itemsOf(keys, (list: Reference) => {
      const value = this.read(list);
      return isJsonArray(value) ? value.length : undefined;
    });
    if (this.call.failsClosed || !keys.some(hasItems)) return items;
    // The analyzer leaves an item out by making it missing.
    const listed = keys.filter(hasItems);
    return items.filter((item) =>
      listed.every((key) => (evaluate(item(key), this) ?? null) !== null),
    );
  }

  private keysOf(fact: Fact, item: Item): Value[] {
    return fact.keys.map((key) => evaluate(item(key), this));
  }
}

/** A result that looks like a failure counts only where the policy says which results do. */
function countsAsSuccess({ ok, looksFailed }: Ending, { when }: Establishment): boolean {
  if (!looksFailed) return ok;
  return ok && when !== undefined && (when.kind === 'literal' || picksResult(when));
}

import type { Contract, Fact } from '../model/contract.js';
import { derived } from '../model/expression.js';
import { conditionOf, conjunctsOf, negate } from '../code/logic.js';
import { booleanOf, isNothing } from '../code/read.js';
import type { Summary, WriteEvent } from '../code/trace.js';
import type { Value } from '../code/value.js';
import { isModelsWord } from './conditions.js';
import { argumentMeanings, toExpression } from '../code/expression.js';
import { pathOf, type Roles } from '../code/flow.js';

/** A fact that is read from a variable or field. Whether tools alone set it is settled once all are loaded. */
export interface Flag extends Fact {
  setBy: 'tools' | 'anything';
  /** Of a test: it stops only an explicit `false`. */
  passesUnset?: boolean;
  /** Of a write: no test of the flag comes before it. */
  isSetUntested?: boolean;
  /** Of a write: the model's arguments alone decide it. */
  isSetByModel?: boolean;
  /** Of a test: every run in view starts with it unset. */
  startsUnset?: boolean;
}

export function isFlag(fact: Fact): fact is Flag {
  return 'setBy' in fact;
}

/** The fact that a field of the context, or shared state, stands for. `a.b[key]` and `key in a.b` are `b(key)`. */
function flagOf(value: Value, roles: Roles): Flag | undefined {
  let [holder, key]: (Value | undefined)[] = [value];
  if (value.kind === 'operation' && value.operator === 'in') [key, holder] = value.operands;
  else if (value.kind === 'member' && value.name === undefined)
    [key, holder] = [value.key, value.of];
  if (!holder) return undefined;
  const { root, path } = pathOf(holder);
  const isKept = root.kind === 'state' || (root.kind === 'parameter' && roles(root) === 'context');
  const keys = key ? [toExpression(key, argumentMeanings(roles))] : [];
  const [first] = keys;
  const named =
    first?.kind === 'literal' && typeof first.value === 'string' ? first.value : undefined;
  const name = named ?? path.at(-1) ?? (root.kind === 'state' ? root.name : undefined);
  if (!isKept || !name || name === '*' || name === 'length') return undefined;
  if (
    root.kind === 'state' &&
    path.length === 0 &&
    !key &&
    booleanOf(conditionOf(root.initial, 'python'))
  )
    return undefined;
  const references = keys.filter(({ kind }) => kind === 'reference');
  return { name, keys: references, span: value.span, setBy: 'tools' };
}

/** The flag that must be set for a test to pass: `flag`, `flag == true`, `flag != null`. */
export function flagRequiredBy(test: Value, roles: Roles, wanted = true): Flag | undefined {
  if (test.kind === 'operation' && test.operator === 'not')
    return flagRequiredBy(negate(test), roles, !wanted);
  if (test.kind !== 'operation' || test.operator !== '==')
    return wanted ? flagOf(test, roles) : undefined;
  const constant = test.operands.find(({ kind }) => kind === 'literal');
  const subject = test.operands.find((operand) => operand !== constant);
  const isSet = booleanOf(constant) ?? (constant && isNothing(constant) ? false : undefined);
  const flag = subject && isSet === wanted ? flagOf(subject, roles) : undefined;
  const isOfContext = subject !== undefined && pathOf(subject).root.kind === 'parameter';
  return flag && isOfContext && booleanOf(constant) === false
    ? { ...flag, passesUnset: true }
    : flag;
}

/** Whether a write certainly sets its flag, certainly clears it, or may do either. */
export function outcomeOf({ value }: WriteEvent): boolean | undefined {
  return booleanOf(conditionOf(value, 'python'));
}

/** The flags that a function sets and clears. `passed` are the guards that every successful call has met. */
export function flagChanges(
  summary: Summary,
  roles: Roles,
  passed: (guard: Value) => boolean,
): Pick<Contract, 'establishes' | 'invalidates'> {
  const changes: Pick<Contract, 'establishes' | 'invalidates'> = {
    establishes: [],
    invalidates: [],
  };
  const writes = summary.events.filter((event) => event.kind === 'write');
  for (const write of writes) {
    const flag = flagOf(write.target, roles);
    if (!flag) continue;
    const isSetUntested = !conjunctsOf(write.moment.guards).some((guard) =>
      [true, false].some((wanted) => flagRequiredBy(guard, roles, wanted)?.name === flag.name),
    );
    const isSetByModel = isModelsWord(
      flag.name,
      write.value,
      conjunctsOf(write.moment.guards),
      roles,
    );
    const fact: Flag = { ...flag, span: write.span, isSetUntested, isSetByModel };
    const outcome = outcomeOf(write);
    const isTest = write.value.kind === 'operation' || write.value.kind === 'union';
    if (outcome === false || isTest) changes.invalidates.push(fact);
    if (outcome === false) {
      // Facts are removed before they are added, so an earlier write must not undo this one.
      if (write.moment.guards.every(passed))
        changes.establishes = changes.establishes.filter((one) => one.fact.name !== fact.name);
      continue;
    }
    const isCertain =
      outcome === true && write.moment.guards.every(passed) && write.moment.loops.length === 0;
    changes.establishes.push(isCertain ? { fact } : { fact, when: derived() });
  }
  return changes;
}

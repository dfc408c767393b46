// `entry.name` and `entry.tool` are each a union when `entry` is, and their conditions say which go together.
import { isSame, literalValue, union } from '../make.js';
import { methodOf, receiverOf } from '../origin.js';
import { booleanOf, stringOf } from '../read.js';
import { substitute } from '../logic.js';
import type { FunctionValue, Option, RecordValue, Slot, Value } from '../value.js';
import { Cells } from './cells.js';
import { surveyOf } from './survey.js';

const MAX_DEPTH = 5;

function isSameTest(a: Value, b: Value): boolean {
  if (a.kind !== 'operation' || b.kind !== 'operation') return isSame(a, b);
  if (a === b) return true;
  return (
    a.operator === b.operator &&
    ['==', 'not'].includes(a.operator) &&
    a.operands.every((operand, index) => isSameTest(operand, b.operands[index] ?? b))
  );
}

/** A union folds the conditions of a repeated value into one, so a test is looked for inside those too. */
function mentions(condition: Value, test: Value, depth = 0): boolean {
  if (isSameTest(condition, test)) return true;
  return (
    depth < 2 &&
    condition.kind === 'operation' &&
    ['&&', '||'].includes(condition.operator) &&
    condition.operands.some((operand) => mentions(operand, test, depth + 1))
  );
}

function isWithin(tests: readonly Value[], conditions: readonly Value[]): boolean {
  return tests.length > 0 && tests.every((test) => conditions.some((one) => mentions(one, test)));
}

/** The value as it is when the conditions hold. It is the same object if they decide nothing in it. */
export function narrow(value: Value, chosen: readonly Value[], depth = 0): Value {
  if (depth > MAX_DEPTH) return value;
  const inner = (part: Value): Value => narrow(part, chosen, depth + 1);
  switch (value.kind) {
    case 'union': {
      const kept = value.options
        .filter(({ when }) => isWithin(chosen, when) || isWithin(when, chosen))
        .map(({ value: option, when }): Option => ({
          value: inner(option),
          when: when.filter((test) => !isWithin([test], chosen)),
        }));
      return kept.length > 0 ? union(kept, value.span) : value;
    }
    case 'record':
      return value.instanceOf ? value : narrowRecord(value, inner);
    case 'call': {
      const args = narrowSlots(value.args, inner);
      const keywords = narrowRecord(value.keywords, inner);
      return args || keywords !== value.keywords
        ? { ...value, args: args ?? value.args, keywords }
        : value;
    }
    case 'function':
      return narrowClosure(value, inner);
    default:
      return value;
  }
}

/** What a test of a key comes to when the key is the given name. */
function decide(atom: Value, key: Value, name: string): boolean | undefined {
  if (atom.kind === 'operation' && atom.operator === '==' && atom.operands.includes(key)) {
    const other = stringOf(atom.operands.find((operand) => operand !== key));
    return other === undefined ? undefined : other === name;
  }
  if (atom.kind !== 'call' || receiverOf(atom) !== key) return undefined;
  const part = stringOf(atom.args[0]?.value);
  if (part === undefined || atom.args.length > 1) return undefined;
  const method = methodOf(atom)?.toLowerCase();
  if (method === 'startswith') return name.startsWith(part);
  return method === 'endswith' ? name.endsWith(part) : undefined;
}

/** Whether an entry of a table cannot be the one, because a test such as an allow list has turned its key away. */
export function isRuledOut(chosen: readonly Value[], guards: readonly Value[]): boolean {
  return chosen.some((test) => {
    const [key, written] = test.kind === 'operation' && test.operator === '==' ? test.operands : [];
    const name = stringOf(written);
    if (!key || name === undefined) return false;
    const settle = (atom: Value): Value | undefined => {
      const outcome = decide(atom, key, name);
      return outcome === undefined ? undefined : literalValue(outcome, atom.span);
    };
    const done = new Map<Value, Value>();
    return guards.some((guard) => booleanOf(substitute(guard, settle, done)) === false);
  });
}

type Narrow = (value: Value) => Value;

/** Gives nothing if none of them changes. */
function narrowSlots<S extends Slot>(slots: readonly S[], inner: Narrow): S[] | undefined {
  const narrowed = slots.map((slot) => ({ ...slot, value: inner(slot.value) }));
  return narrowed.some(({ value }, index) => value !== slots[index]?.value) ? narrowed : undefined;
}

function narrowRecord(record: RecordValue, inner: Narrow): RecordValue {
  const named = [...record.fields].map(([name, slot]) => ({ ...slot, name }));
  const [fields, rest] = [narrowSlots(named, inner), narrowSlots(record.rest, inner)];
  if (!fields && !rest) return record;
  return {
    ...record,
    fields: new Cells((fields ?? named).map(({ name, ...slot }) => [name, slot])),
    rest: rest ?? [...record.rest],
  };
}

function narrowClosure(fn: FunctionValue, inner: Narrow): FunctionValue {
  const captured = [...surveyOf(fn.node).mentioned].flatMap((name) => {
    const holder = fn.scope.holderOf(name);
    const slot = holder?.parent && holder.variables.get(name);
    const value = slot && inner(slot.value);
    return slot && value && value !== slot.value ? [{ name, slot: { ...slot, value } }] : [];
  });
  if (captured.length === 0) return fn;
  const scope = fn.scope.child();
  for (const { name, slot } of captured) scope.variables.set(name, slot);
  return { ...fn, scope };
}

import { equals } from '../../../code/evaluate/operators.js';
import { conditionOf, conjunction, disjunction, negate } from '../../../code/logic.js';
import { union } from '../../../code/make.js';
import { booleanOf } from '../../../code/read.js';
import { partsOf } from '../../../code/flow.js';
import type { OperationValue, RecordValue, Slot, Value } from '../../../code/value.js';

type Rewrite = (value: Value) => Value;

const MAX_DEPTH = 300;

/**
 * Gives a function that puts values in place of others, at any depth, and decides the tests that this settles.
 * Rewriters that replace the same values share `untouched`.
 */
export function rewriter(
  replace: (value: Value) => Value | undefined,
  untouched: Set<Value>,
): Rewrite {
  const done = new Map<Value, Value>();
  let depth = 0;
  const rewrite: Rewrite = (value) => {
    if (untouched.has(value)) return value;
    const known = done.get(value);
    if (known ?? depth > MAX_DEPTH) return known ?? value;
    // A value that holds itself finds this.
    done.set(value, value);
    depth++;
    const result = replace(value) ?? (isTouched(value, rewrite) ? rebuild(value, rewrite) : value);
    depth--;
    if (result === value) untouched.add(value);
    else done.set(value, result);
    return result;
  };
  return rewrite;
}

function isTouched(value: Value, rewrite: Rewrite): boolean {
  const changes = (part: Value): boolean => rewrite(part) !== part;
  if (partsOf(value).some(changes)) return true;
  return value.kind === 'union' && value.options.some(({ when }) => when.some(changes));
}

function rebuild(value: Value, rewrite: Rewrite): Value {
  const inSlot = <S extends Slot>(slot: S): S => ({ ...slot, value: rewrite(slot.value) });
  const inRecord = (record: RecordValue): RecordValue => ({
    ...record,
    fields: new Map([...record.fields].map(([key, slot]) => [key, inSlot(slot)])),
    rest: record.rest.map(inSlot),
  });
  switch (value.kind) {
    case 'string':
      return {
        ...value,
        pieces: value.pieces.map((piece) =>
          piece.hole ? { ...piece, hole: rewrite(piece.hole) } : piece,
        ),
      };
    case 'list':
      return { ...value, items: value.items.map(inSlot) };
    case 'record':
      return inRecord(value);
    case 'call':
      return {
        ...value,
        callee: rewrite(value.callee),
        args: value.args.map(inSlot),
        keywords: inRecord(value.keywords),
      };
    case 'member':
      return { ...value, of: rewrite(value.of), key: value.key && rewrite(value.key) };
    case 'operation':
      return decide({ ...value, operands: value.operands.map(rewrite) });
    case 'union':
      return union(
        value.options
          .map((option) => ({ ...option, when: option.when.map(rewrite) }))
          .filter(({ when }) => when.every((test) => booleanOf(test) !== false))
          .map((option) => ({ ...option, value: rewrite(option.value) })),
        value.span,
      );
    case 'unknown':
      return { ...value, from: value.from.map(rewrite) };
    default:
      return value;
  }
}

/** A name that was put in place of an unknown is true. */
export function asCondition(value: Value): Value {
  return value.kind === 'string' ? conditionOf(value, 'typescript') : value;
}

function decide(test: OperationValue): Value {
  const { operator, span } = test;
  const isLogical = ['&&', '||', 'not'].includes(operator);
  const operands = isLogical ? test.operands.map(asCondition) : test.operands;
  const [left, right] = operands;
  if (operator === '&&') return conjunction(operands, span);
  if (operator === '||') return disjunction(operands, span);
  if (operator === 'not' && left) return negate(left);
  // The call in hand is one of the batch.
  if (operator === 'some' && right && booleanOf(right) === true) return right;
  return operator === '==' && left && right ? equals(left, right, span) : test;
}

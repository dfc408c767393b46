import { allOf, ANY_PENDING, literal, not, type Expression } from '../model/expression.js';
import { recursive } from '../util/memoize.js';
import { memberValue } from './make.js';
import { methodOf } from './origin.js';
import { booleanOf, isNothing, numberOf, presentOptionsOf, stringOf } from './read.js';
import type { OperationValue, Value } from './value.js';
import type { Meanings } from './expression.js';

type IsBatch = (value: Value) => boolean;

/** A message's `tool_calls`, with or without an empty default. */
export function isToolCalls(value: Value): boolean {
  const options = presentOptionsOf(value).filter(
    (option) => option.kind !== 'list' || option.items.length > 0,
  );
  return (
    options.length > 0 &&
    options.every(
      (option) => option.kind === 'member' && /^tool_?[cC]alls$/.test(option.name ?? ''),
    )
  );
}

/** Whether it is the name of the first call of the batch, or of whichever one a loop has come to. */
export function calledName(value: Value, isBatch: IsBatch): 'first' | 'any' | undefined {
  const [name] = presentOptionsOf(value);
  if (name?.kind !== 'member' || (name.name !== 'name' && name.name !== 'toolName'))
    return undefined;
  const call = name.of.kind === 'member' && name.of.name === 'function' ? name.of.of : name.of;
  if (call.kind !== 'member' || !isBatch(call.of)) return undefined;
  if (call.name === '0') return 'first';
  return call.name === undefined && !call.key ? 'any' : undefined;
}

/** A set of tool names, or with `except` all the others. */
interface Names {
  readonly names: readonly string[];
  readonly except: boolean;
}

function complement({ names, except }: Names): Names {
  return { names, except: !except };
}

function either(a: Names, b: Names): Names {
  if (!a.except && !b.except)
    return { names: [...new Set([...a.names, ...b.names])], except: false };
  const [wide, other] = a.except ? [a, b] : [b, a];
  return {
    names: wide.names.filter((name) => other.names.includes(name) === other.except),
    except: true,
  };
}

/** The names of the calls that pass a test of one call. */
function passing(test: Value, isBatch: IsBatch): Names | undefined {
  return recursive<Value, Names | undefined>((part, inner) => namesBy(part, isBatch, inner))(test);
}

function namesBy(
  test: Value,
  isBatch: IsBatch,
  inner: (part: Value) => Names | undefined,
): Names | undefined {
  if (test.kind === 'literal') return { names: [], except: booleanOf(test) === true };
  if (test.kind !== 'operation') return undefined;
  if (test.operator === '==') {
    const name = test.operands.map(stringOf).find((text) => text !== undefined);
    const isName = test.operands.some((operand) => calledName(operand, isBatch));
    return isName && name !== undefined ? { names: [name], except: false } : undefined;
  }
  const parts = test.operands.map(inner);
  if (!parts.every((part) => part !== undefined)) return undefined;
  if (test.operator === 'not') return parts[0] && complement(parts[0]);
  if (test.operator === '||') return parts.reduce(either);
  return test.operator === '&&' ? complement(parts.map(complement).reduce(either)) : undefined;
}

function somePending({ names, except }: Names): Expression {
  if (!except)
    return names.length > 0 ? { kind: 'pending', which: 'any', tools: names } : literal(false);
  return names.length > 0
    ? allOf([ANY_PENDING, not({ kind: 'pending', which: 'all', tools: names })])
    : ANY_PENDING;
}

function countTest(
  { operator, operands: [left, right] }: OperationValue,
  isBatch: IsBatch,
): Expression | undefined {
  if (!left || !right || !presentOptionsOf(left).some((option) => isCount(option, isBatch)))
    return undefined;
  const test = `${operator}${String(numberOf(right))}`;
  if (test === '>0' || test === '>=1') return ANY_PENDING;
  return ['==0', '<1', '<=0'].includes(test) ? not(ANY_PENDING) : undefined;
}

function isCount(value: Value, isBatch: IsBatch): boolean {
  return value.kind === 'member' && value.name === 'length' && isBatch(value.of);
}

/** Reads tests of a model's pending calls: whether there are any, the first one's name, and `some` or `every` name. */
export function pendingMeanings(isBatch: IsBatch = isToolCalls): Meanings {
  return (value) => {
    if (isBatch(value) || isCount(value, isBatch)) return ANY_PENDING;
    if (value.kind === 'call')
      return methodOf(value) === 'isArray' && value.args.some((item) => isBatch(item.value))
        ? ANY_PENDING
        : undefined;
    if (value.kind !== 'operation') return undefined;
    const [left, right] = value.operands;
    if (!left || !right) return undefined;
    if (value.operator === 'in' && isBatch(memberValue(right, left, value.span)))
      return ANY_PENDING;
    if (value.operator === '==' && isNothing(right) && (isBatch(left) || isCount(left, isBatch)))
      return not(ANY_PENDING);
    if (value.operator === 'some' || value.operator === 'every') {
      const names = isBatch(left) ? passing(right, isBatch) : undefined;
      if (!names) return undefined;
      return value.operator === 'some' ? somePending(names) : not(somePending(complement(names)));
    }
    const which =
      value.operator === '=='
        ? (calledName(left, isBatch) ?? calledName(right, isBatch))
        : undefined;
    const name = stringOf(left) ?? stringOf(right);
    if (which && name !== undefined) return { kind: 'pending', which, tools: [name] };
    return countTest(value, isBatch);
  };
}

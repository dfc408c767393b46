import { spanKey } from '../../model/span.js';
import { isObjectCall } from '../logic.js';
import { computed, listValue, recordValue, valuesIn } from '../make.js';
import { optionsOf, stringOf } from '../read.js';
import type { FunctionExpr } from '../tree.js';
import type { Arguments, FunctionValue, Value } from '../value.js';
import type { Run } from './run.js';

/** Below this many steps in all, every call is followed afresh. */
const SMALL_PROJECT = 50_000;
/** A call that takes fewer steps is not worth remembering. */
const CHEAP_CALL = 25;
const COSTLY_CALL = 200;
const SHAPE_DEPTH = 3;
const MAX_WORD = 64;

/**
 * In a large project many callers reach the same helpers with nothing known about the arguments.
 * The first such call has shown all that they can, so its result serves the others. Summaries never use this.
 */
export class Recall {
  private spent = 0;
  private readonly results = new Map<FunctionExpr, Map<string, Value>>();
  private readonly numbers = new Map<object, number>();

  /** Costly functions, away from any framework, that give nothing which an agent is built from. */
  private readonly plumbing = new Set<FunctionExpr>();

  constructor(private readonly relevant: ReadonlySet<string>) {}

  call(run: Run, fn: FunctionValue, args: Arguments, follow: () => Value): Value {
    if (run.mode === 'summary') return follow();
    const isLarge = this.spent > SMALL_PROJECT;
    if (isLarge && this.plumbing.has(fn.node)) return computed(fn.span, ...valuesIn(args));
    const key = isLarge ? this.keyOf(fn, args) : undefined;
    const known = key === undefined ? undefined : this.results.get(fn.node)?.get(key);
    if (known) return copyOf(known);
    const [before, gaps] = [run.steps, run.gaps.length];
    const result = follow();
    if (run.steps - before > COSTLY_CALL && !this.relevant.has(fn.span.file) && !isMaterial(result))
      this.plumbing.add(fn.node);
    if (run.moment.helpers.length === 0) this.spent += run.steps - before;
    if (
      key !== undefined &&
      run.steps - before > CHEAP_CALL &&
      run.alive &&
      run.gaps.length === gaps
    ) {
      this.results.set(
        fn.node,
        (this.results.get(fn.node) ?? new Map<string, Value>()).set(key, copyOf(result)),
      );
    }
    return result;
  }

  private keyOf(
    { scope, self, bound, node }: FunctionValue,
    { args, keywords }: Arguments,
  ): string {
    const given = [...(bound?.args ?? []), ...args].map(({ value }) => this.shapeOf(value, 0));
    // A constructor's work is what it does to its own object.
    const receiver =
      self &&
      (/^(constructor|__init__)$/.test(node.name ?? '')
        ? this.numberOf(self)
        : this.shapeOf(self, 1));
    return [this.numberOf(scope), receiver, ...given, this.shapeOf(keywords, 0)].join();
  }

  private shapeOf(value: Value, depth: number): string {
    if (value.kind === 'literal') return String(value.value);
    if (value.kind === 'function' || value.kind === 'class') return spanKey(value.span);
    if (value.kind === 'string') {
      const text = stringOf(value);
      return text !== undefined && text.length <= MAX_WORD ? `'${text}` : spanKey(value.span);
    }
    if (value.kind === 'list' && depth === 0) return String(this.numberOf(value));
    if (value.kind !== 'record' && value.kind !== 'list' && value.kind !== 'union') {
      return isObjectCall(value) ? String(this.numberOf(value)) : '?';
    }
    if (depth >= SHAPE_DEPTH) return spanKey(value.span);
    const parts =
      value.kind === 'record'
        ? [...value.fields]
        : (value.kind === 'list' ? value.items : value.options).entries();
    return `{${[...parts].map(([name, part]) => `${String(name)}:${this.shapeOf(part.value, depth + 1)}`).join()}}`;
  }

  private numberOf(thing: object): number {
    const number = this.numbers.get(thing) ?? this.numbers.size;
    this.numbers.set(thing, number);
    return number;
  }
}

/** Text, a function, or a list or record that directly holds such things or a library's objects. */
function isMaterial(result: Value): boolean {
  return optionsOf(result).some((value) => {
    const slots =
      value.kind === 'list'
        ? value.items
        : value.kind === 'record'
          ? [...value.fields.values()]
          : [{ value }];
    return slots.some(
      (slot) =>
        ['string', 'function', 'record'].includes(slot.value.kind) || isObjectCall(slot.value),
    );
  });
}

/** Each caller may add to what it gets. */
export function copyOf(value: Value): Value {
  if (value.kind === 'list') return listValue([...value.items], value.span);
  return value.kind === 'record' && !value.instanceOf
    ? { ...value, ...recordValue(value.span, value.fields), rest: [...value.rest] }
    : value;
}

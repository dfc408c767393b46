import { termsOf } from '../../src/heuristics/prose/terms.js';
import type { Bound } from '../../src/model/directive.js';
import { referencesIn, type Expression } from '../../src/model/expression.js';
import type { Model } from '../../src/model/model.js';
import { propertiesOf } from '../../src/model/schema.js';
import type { Span } from '../../src/model/span.js';
import type { Binding } from '../../src/model/tool.js';
import { selects } from '../../src/policy/selectors.js';

export interface HeldLimit {
  readonly value: number;
  readonly source: 'schema' | 'policy' | 'gate';
  readonly span?: Span;
}

const KEYWORDS = {
  upper: {
    array: 'maxItems',
    string: 'maxLength',
    number: 'maximum',
    exclusive: 'exclusiveMaximum',
  },
  lower: {
    array: 'minItems',
    string: 'minLength',
    number: 'minimum',
    exclusive: 'exclusiveMinimum',
  },
} as const;

/** The JSON Schema keyword that states a bound. */
export function keywordFor({ binding, parameter, side, exclusive }: Bound): string {
  const types = [propertiesOf(binding.tool.input?.json).get(parameter)?.type].flat();
  if (types.includes('array')) return KEYWORDS[side].array;
  if (types.includes('string')) return KEYWORDS[side].string;
  return exclusive ? KEYWORDS[side].exclusive : KEYWORDS[side].number;
}

/** The tightest limit that the schema, the policy or a gate puts on the same side of the same argument. */
export function heldLimit(bound: Bound, model: Model): HeldLimit | undefined {
  const { binding, parameter, side } = bound;
  const { where, gates } = binding.contract;
  const schema = propertiesOf(binding.tool.input?.json).get(parameter) ?? {};
  const values = isNumberList(schema.enum)
    ? [schema.enum.reduce((a, b) => (side === 'upper' ? Math.max(a, b) : Math.min(a, b)))]
    : [];
  const limits: HeldLimit[] = [
    ...[...Object.values(KEYWORDS[side]).map((keyword) => schema[keyword]), ...values].flatMap(
      (value) => (typeof value === 'number' ? ({ value, source: 'schema' } as const) : []),
    ),
    ...where.flatMap(({ value: condition, span }) =>
      limitsIn(condition, bound).map((value) => ({ value, source: 'policy', span }) as const),
    ),
    ...gates.flatMap((gate) =>
      gate.kind === 'condition'
        ? limitsIn(gate.condition, bound).map(
            (value) => ({ value, source: 'gate', span: gate.span }) as const,
          )
        : [],
    ),
    ...model.invariants.flatMap((invariant) =>
      side === 'upper' &&
      invariant.form === 'sum' &&
      invariant.argument.join() === parameter &&
      selects(invariant.tools, binding.name, binding.impact.effect)
        ? ({ value: invariant.atMost, source: 'policy', span: invariant.span } as const)
        : [],
    ),
  ];
  return limits.sort((a, b) => (side === 'upper' ? a.value - b.value : b.value - a.value))[0];
}

/** Something that is no plain limit looks at the argument, or part of the tool could not be read. */
export function mayBeChecked({ tool, contract }: Binding, parameter: string): boolean {
  const terms = termsOf(parameter);
  const reads = (condition: Expression): boolean =>
    referencesIn(condition).some(({ root, path }) => root === 'args' && path[0] === parameter);
  const schema = propertiesOf(tool.input?.json).get(parameter) ?? {};
  return (
    tool.input?.partial === true ||
    tool.body?.clamped?.includes(parameter) === true ||
    ['$ref', 'allOf', 'anyOf', 'oneOf'].some((keyword) => keyword in schema) ||
    contract.where.some(({ value }) => reads(value) && !isPlain(value)) ||
    contract.gates.some((gate) => {
      if (gate.kind === 'other')
        return termsOf(gate.description).some((term) => terms.includes(term));
      if (gate.kind === 'approval') return gate.when !== undefined && reads(gate.when);
      return (
        gate.kind === 'unread' ||
        (gate.kind === 'condition' && reads(gate.condition) && !isPlain(gate.condition))
      );
    })
  );
}

function isNumberList(value: unknown): value is number[] {
  return (
    Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'number')
  );
}

interface Comparison {
  readonly path: readonly string[];
  readonly side: Bound['side'];
  readonly value: number;
}

/** The parts of a condition that must all hold, each as a comparison of an argument with a number, if it is one. */
function comparisonsIn(condition: Expression, holds = true): (Comparison | undefined)[] {
  if (condition.kind === 'not') return comparisonsIn(condition.operand, !holds);
  if (condition.kind !== 'binary') return [undefined];
  const { operator, left, right } = condition;
  if (operator === (holds ? '&&' : '||'))
    return [...comparisonsIn(left, holds), ...comparisonsIn(right, holds)];
  const [argument, number] = left.kind === 'literal' ? [right, left] : [left, right];
  if (!/^[<>]/.test(operator) || argument.kind !== 'reference' || argument.root !== 'args')
    return [undefined];
  if (number.kind !== 'literal' || typeof number.value !== 'number') return [undefined];
  const upper = (operator.startsWith('<') === holds) === (argument === left);
  return [{ path: argument.path, side: upper ? 'upper' : 'lower', value: number.value }];
}

function isPlain(condition: Expression): boolean {
  return comparisonsIn(condition).every((comparison) => comparison !== undefined);
}

function limitsIn(condition: Expression, { parameter, side }: Bound): number[] {
  return comparisonsIn(condition).flatMap((comparison) =>
    comparison?.path[0] === parameter && comparison.side === side ? comparison.value : [],
  );
}

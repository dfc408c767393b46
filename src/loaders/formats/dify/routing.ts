import { allOf, anyOf, derived, literal, type Expression } from '../../../model/expression.js';
import type { Data } from '../../../source/data.js';
import type { Way } from '../../shared/graph/step.js';
import { conditionOf, type Test } from '../../shared/low-code/values.js';
import { textOf, type DifyNode } from './graph.js';
import type { Scope } from './scope.js';

const TESTS = new Map<string, Test>([
  ['is', '=='],
  ['=', '=='],
  ['is not', '!='],
  ['≠', '!='],
  ['<', '<'],
  ['≤', '<='],
  ['>', '>'],
  ['≥', '>='],
  ['null', 'null'],
  ['not exists', 'null'],
  ['not null', 'set'],
  ['exists', 'set'],
  ['empty', 'empty'],
  ['not empty', 'filled'],
]);
const NUMERIC = /^[=≠<≤>≥]$/;

/** The cases of an IF/ELSE node. An old one has a single condition, written on the node itself. */
export function ifElseWay({ data }: DifyNode, scope: Scope): Way {
  const cases = (data.get('cases')?.items ?? [data]).map((one) => ({
    when: caseCondition(one, scope),
    output: textOf(one.get('case_id')) ?? 'true',
  }));
  return { kind: 'route', cases: [...cases, { output: 'false' }] };
}

function caseCondition(one: Data, scope: Scope): Expression {
  const tests = (one.get('conditions')?.items ?? []).map((row) => testOf(row, scope));
  if (tests.length === 0) return derived();
  return one.get('logical_operator')?.string === 'or' ? anyOf(tests) : allOf(tests);
}

function testOf(row: Data, scope: Scope): Expression {
  const operator = row.get('comparison_operator')?.string ?? '';
  const test = TESTS.get(operator);
  const type = row.get('varType')?.string ?? '';
  const asksIfSet = test !== undefined && ['null', 'set', 'empty', 'filled'].includes(test);
  const left = scope.select(row.get('variable_selector'), asksIfSet);
  const right = scope.value(row.get('value'));
  if (type.startsWith('array')) return derived(left, right);
  if (right.kind !== 'literal' || typeof right.value !== 'string')
    return conditionOf(test, left, right);
  if (type === 'boolean')
    return conditionOf(test, left, literal(right.value.toLowerCase() === 'true'));
  return conditionOf(
    test,
    left,
    NUMERIC.test(operator) ? literal(Number(right.value) || 0) : right,
  );
}

import { methodOf, receiverOf, symbolOf } from '../../../code/origin.js';
import { stringOf } from '../../../code/read.js';
import { referenceTo, type Meanings } from '../../../code/expression.js';
import { pathOf } from '../../../code/flow.js';
import type { Value } from '../../../code/value.js';
import { binary, literal, type Expression, type Reference } from '../../../model/expression.js';
import { propertiesOf } from '../../../model/schema.js';
import type { WorkflowNode } from '../../../model/workflow.js';
import { flatDerived } from './simplify.js';

const TIDYING =
  /^(trim|strip|lower|upper|casefold|toLowerCase|toUpperCase|toString|str|String|bool|Boolean)$/;

/** What `answer.strip().lower()` tests is the answer. */
export function untidied(value: Value): Value {
  if (value.kind !== 'call' || !TIDYING.test(methodOf(value) ?? '')) return value;
  const inner = receiverOf(value) ?? value.args[0]?.value;
  return inner ? untidied(inner) : value;
}

/** A reference that is no fault where the value is missing. Code has ways to cope that a summary does not show. */
export function lenientReference(
  root: Reference['root'],
  path: readonly string[],
  value: Value,
): Expression {
  const found = referenceTo(root, path, value);
  const read = untidied(value);
  const fallback = read.kind === 'member' ? read.fallback : undefined;
  if (found.kind === 'reference')
    return { ...found, optional: true, ...(fallback ? { fallback } : {}) };
  return flatDerived(lenientReference(root, path.slice(0, path.indexOf('*')), value));
}

/** `answer.startswith('y')` and `'yes' in answer` look for one word. */
function wordSought(test: Value): readonly [subject?: Value, word?: string] {
  if (test.kind === 'operation' && test.operator === 'in')
    return [test.operands[1], stringOf(test.operands[0])];
  if (test.kind !== 'call' || !/^(starts[wW]ith|includes)$/.test(methodOf(test) ?? '')) return [];
  return [receiverOf(test), stringOf(test.args[0]?.value)];
}

/** As `pathOf`, but the way back may end early. */
function pathFrom(value: Value, isRoot?: (part: Value) => boolean): ReturnType<typeof pathOf> {
  const { root, path } = pathOf(value);
  let depth = path.length;
  for (let part = value; isRoot && part.kind === 'member'; part = part.of, depth--)
    if (isRoot(part)) return { root: part, path: path.slice(depth) };
  return { root, path };
}

/** The results of steps, and their parts, mean `$<step>`. `isRoot` accepts a result that is itself a member. */
export function resultMeanings(
  results: ReadonlyMap<Value, WorkflowNode>,
  isRoot?: (part: Value) => boolean,
): Meanings {
  const place = (value: Value): { node: WorkflowNode; expression: Expression } | undefined => {
    const { root, path } = pathFrom(untidied(value), isRoot);
    const node = results.get(root);
    if (!node) return undefined;
    const schema = node.action.kind === 'agent' ? node.action.agent.output : undefined;
    const isField = !schema || path.length === 0 || propertiesOf(schema.json).has(path[0] ?? '');
    const isExact = isField && (!schema || path.length < 2);
    const reference = lenientReference('node', [node.id, ...(isExact ? path : [])], value);
    return { node, expression: isExact ? reference : flatDerived(reference) };
  };
  return (value) => {
    // Code that takes an answer in several shapes is read for the fullest.
    const [tested, type] =
      value.kind === 'operation' && value.operator === 'instanceof' ? value.operands : [];
    if (tested && symbolOf(type, ['']) === 'dict' && place(tested)?.node.action.kind === 'approval')
      return literal(true);
    const [subject, word] = wordSought(value);
    const searched = subject && word !== undefined ? place(subject) : undefined;
    if (searched?.node.action.kind === 'approval')
      return binary(searched.expression, '==', literal(word));
    return place(value)?.expression;
  };
}

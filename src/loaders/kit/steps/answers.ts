// What a no looks like, judging by how the code tests a person's answer.
import { isRefusal } from '../../../behaviour/answers.js';
import {
  allOf,
  anyOf,
  binary,
  literal,
  not,
  referencesIn,
  type Expression,
  type Reference,
} from '../../../model/expression.js';
import type { WorkflowNode } from '../../../model/workflow.js';
import type { Known } from './simplify.js';

/** One part of the answer, and the words that it is compared with. With none, it is tested for truth. */
interface Tested {
  readonly part: Reference;
  readonly words: Set<string | number | boolean>;
}

export interface AnswerTests {
  /** Holds exactly on a yes. Absent if no test can be read. */
  readonly yes?: Expression;
  /** The parts of a typical no. */
  readonly no: Known;
  /** The parts that are tested. */
  readonly parts: readonly Reference[];
  /** The words for no that it is compared with. */
  readonly refusals: readonly string[];
  /** Some test of it cannot be read. */
  readonly isObscure: boolean;
}

function expressionsOf({ action, exit }: WorkflowNode): Expression[] {
  const tests = exit.kind === 'route' ? exit.routes.flatMap(({ when }) => when ?? []) : [];
  const values =
    action.kind === 'set' ? Object.values(action.values).map(({ value }) => value) : [];
  return [...tests, ...values.filter(({ kind }) => kind === 'binary' || kind === 'not')];
}

/** Gives the part of the answer that a reference reads, directly or out of the field where it was put. */
function resolverFor(
  id: string,
  nodes: readonly WorkflowNode[],
): (part: Expression) => Reference | undefined {
  const direct = (part: Expression): Reference | undefined =>
    part.kind === 'reference' && part.root === 'node' && part.path[0] === id ? part : undefined;
  const copies = new Map<string | undefined, Reference>();
  for (const { action } of nodes) {
    for (const [field, { value }] of action.kind === 'set' ? Object.entries(action.values) : []) {
      const copied = direct(value);
      if (copied) copies.set(field, copied);
    }
  }
  return (part) => {
    if (part.kind !== 'reference' || part.root !== 'state') return direct(part);
    const copied = copies.get(part.path[0]);
    return copied && { ...copied, path: [...copied.path, ...part.path.slice(1)] };
  };
}

function refusalOf({ part, words }: Tested): { test: Expression; typical: Expression } {
  const is = (word: string | number | boolean): Expression => binary(part, '==', literal(word));
  const refusals = [...words].filter((word) => isRefusal(String(word)));
  if (refusals.length > 0) return { test: anyOf(refusals.map(is)), typical: literal(refusals[0]) };
  if (words.size > 0)
    return {
      test: not(anyOf([...words].map(is))),
      typical: literal(words.has(true) ? false : 'no'),
    };
  const isNegative = part.path.length > 1 && isRefusal(part.path.at(-1) ?? '');
  return { test: isNegative ? part : not(part), typical: literal(isNegative) };
}

export function testsOfAnswer(pause: WorkflowNode, nodes: readonly WorkflowNode[]): AnswerTests {
  const resolve = resolverFor(pause.id, nodes);
  const tested = new Map<string, Tested>();
  const note = (part: Reference): Tested => {
    const entry = tested.get(part.path.join('.')) ?? { part, words: new Set() };
    tested.set(part.path.join('.'), entry);
    return entry;
  };
  let isObscure = false;
  const tests = nodes.flatMap(expressionsOf);
  for (const test of tests) {
    const whole = resolve(test);
    if (whole) note(whole);
    else if (test.kind === 'not') tests.push(test.operand);
    else if (test.kind === 'binary' && ['&&', '||'].includes(test.operator))
      tests.push(test.left, test.right);
    else {
      const sides =
        test.kind === 'binary' && ['==', '!='].includes(test.operator)
          ? [test.left, test.right]
          : [];
      const part = sides.map(resolve).find(Boolean);
      const word = sides.find((side) => side.kind === 'literal');
      if (!part || !word) isObscure ||= referencesIn(test).some(resolve);
      else if (typeof word.value !== 'object' && word.value !== undefined)
        note(part).words.add(word.value);
    }
  }
  // In `answer && answer.approved`, the first test only asks whether there is an answer.
  const isHolder = (key: string, { words }: Tested): boolean =>
    words.size === 0 && [...tested.keys()].some((other) => other.startsWith(`${key}.`));
  const refusals = new Map(
    [...tested]
      .filter((entry) => !isHolder(...entry))
      .map(([key, entry]) => [key, refusalOf(entry)]),
  );
  return {
    yes: refusals.size > 0 ? not(allOf([...refusals.values()].map(({ test }) => test))) : undefined,
    no: (part) =>
      part.kind === 'reference' && part.root === 'node'
        ? refusals.get(part.path.join('.'))?.typical
        : undefined,
    parts: [...tested].filter(([key]) => refusals.has(key)).map(([, { part }]) => part),
    refusals: [...tested.values()].flatMap(({ words }) => [...words].map(String).filter(isRefusal)),
    isObscure,
  };
}

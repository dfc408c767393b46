// What a behaviour comes to for a reader: its precondition, and a gate for each part of that.

import type { Behaviour } from '../model/behaviour.js';
import type { Gate } from '../model/contract.js';
import { keyOfExpression } from '../model/expression-key.js';
import { derived, mapExpression, partsOf, type Expression } from '../model/expression.js';
import { atomsOf, expressionOf, factorsOf, type Atom } from '../model/formula.js';
import type { Gap, Span } from '../model/span.js';

const MAX_TESTS = 12;

/** The atom in the policy's language, if it can be put in it. */
function writtenTest(
  { test, shown, doubt }: Atom,
  stores: ReadonlyMap<string, string>,
): Expression | undefined {
  const given = shown ?? test;
  const isPlain = (part: Expression): boolean => {
    if (part.kind === 'record') return stores.get(keyOfExpression(part.key)) === part.path[0];
    if (part.kind === 'reference')
      return (
        part.path.length > 0 &&
        part.path.every((name) => /^[\w$]+$/.test(name)) &&
        (part.root !== 'session' || part.path[0] !== 'request')
      );
    return part.kind !== 'derived' && part.kind !== 'fact';
  };
  if (!given || doubt || !partsOf(given).every(isPlain)) return undefined;
  return mapExpression(given, (part) =>
    part.kind === 'record' ? { ...part, path: part.path.slice(1) } : undefined,
  );
}

/** `!(a <= b)` reads better as `a > b`. */
function tidied(expression: Expression): Expression {
  return mapExpression(expression, (part) => {
    const inner = part.kind === 'not' ? part.operand : undefined;
    if (inner?.kind !== 'binary' || (inner.operator !== '<' && inner.operator !== '<='))
      return undefined;
    return { ...inner, operator: inner.operator === '<' ? '>=' : '>' };
  });
}

export interface Condition {
  readonly expression: Expression;
  readonly span: Span;
}

/** The conditions that all hold wherever the tool runs. */
export function conditionsBefore({ formulas, actions, entry }: Behaviour): Condition[] {
  const isGuessed = actions.some(({ unread }) => unread);
  const certain = actions.filter(({ doubt, isBare }) => !doubt || (isGuessed && isBare));
  const stores = new Map(certain.flatMap((action) => [...action.stores]));
  const ways = certain.map(({ when, stores: own }) =>
    formulas.project(formulas.and(when, entry), (atom) => writtenTest(atom, own) !== undefined),
  );
  const runs = formulas.or(...ways);
  const conditions = factorsOf(formulas, runs).flatMap((factor): Condition[] => {
    const expression = expressionOf(
      factor,
      (atom) => writtenTest(atom, stores) ?? derived(),
      MAX_TESTS,
    );
    const span = atomsOf(factor)[0]?.span ?? actions[0]?.span;
    return expression && span ? [{ expression: tidied(expression), span }] : [];
  });
  // That a record or an object is there goes without saying beside a test of its fields.
  const read = conditions
    .flatMap(({ expression }) => partsOf(expression))
    .filter(({ kind }) => kind === 'record' || kind === 'reference')
    .map(keyOfExpression);
  return conditions.filter(({ expression }) => {
    const isPresence =
      expression.kind === 'binary' &&
      expression.operator === '!=' &&
      expression.left.kind === 'record' &&
      expression.left.path.length === 0;
    return (
      !isPresence ||
      !read.some(
        (key) =>
          key.startsWith(keyOfExpression(expression.left)) &&
          key !== keyOfExpression(expression.left),
      )
    );
  });
}

/** The gate for the person who is asked before the tool runs, always or on a condition. */
export function approvalOf({ formulas, actions, given }: Behaviour, span: Span): Gate | undefined {
  const certain = actions.filter(({ doubt }) => !doubt);
  const asked = formulas.or(
    ...certain.map(({ when, approved }) => formulas.and(when, given, approved)),
  );
  const unasked = formulas.or(
    ...certain.map(({ when, approved }) => formulas.and(when, given, formulas.not(approved))),
  );
  const gate = { kind: 'approval', span, claimed: false, restated: true } as const;
  if (asked === false) return undefined;
  if (unasked === false) return gate;
  const isOnArguments = ({ test }: Atom): boolean =>
    test !== undefined &&
    partsOf(test).every(
      (part) => part.kind !== 'derived' && part.kind !== 'fact' && part.kind !== 'record',
    );
  const always = formulas.and(
    formulas.not(formulas.project(unasked, isOnArguments)),
    formulas.project(asked, isOnArguments),
  );
  const when =
    always === false ? undefined : expressionOf(always, ({ test }) => test ?? derived(), MAX_TESTS);
  return when && { ...gate, when: tidied(when) };
}

export function gateFor({ expression, span }: Condition): Gate {
  const parts = { span, claimed: false, restated: true };
  const subject = expression.kind === 'binary' ? expression.left : expression;
  const isFlag =
    expression.kind !== 'binary' ||
    expression.operator === 'includes' ||
    expression.operator === '==';
  if (subject.kind !== 'reference' || subject.root !== 'state' || !isFlag)
    return { kind: 'condition', condition: expression, ...parts };
  const keys =
    expression.kind === 'binary' && expression.right.kind !== 'literal' ? [expression.right] : [];
  return { kind: 'fact', fact: { name: subject.path.join('.'), keys, span }, ...parts };
}

/** What unread code may have a say in whether the tool runs. */
export function doubtsOf({ formulas, actions }: Behaviour): Gap[] {
  const certain = actions.filter(({ doubt }) => !doubt);
  const runs = formulas.or(...certain.map(({ when }) => when));
  const isSure =
    formulas.without(runs, ({ doubt }) => (doubt?.kind === 'gate' ? 'every' : undefined)) !== false;
  return isSure
    ? []
    : atomsOf(runs).flatMap(({ doubt }) => (doubt?.kind === 'gate' ? [doubt] : []));
}

import type jsep from 'jsep';
import {
  binary,
  EACH,
  isMethod,
  literal,
  not,
  reference,
  type Binary,
  type Expression,
  type Reference,
} from '../../model/expression.js';
import type { Scalar } from '../../model/json.js';
import type { Span } from '../../model/span.js';
import { spanInText, type Text } from '../../model/text.js';
import { lazyModule } from '../../source/lazy.js';

const parser = lazyModule<typeof jsep>('jsep');

const MAX_EXPRESSION_LENGTH = 2000;
export const ROOTS = ['args', 'result', 'input', 'state', 'session'] as const;
const OPERATORS = new Set('== != < <= > >= + - * / % && ||'.split(' '));

const PLAIN_REFERENCE = /^\$\w+(\.\w+)*$/;
const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'`;
const WORD = String.raw`[\p{L}\p{N}_]+`;
const NO_METHOD = String.raw`(?!\??\.(?:includes|startsWith)\s*\()`;
const STEP = String.raw`${NO_METHOD}\??\.(${WORD})|(?:\?\.)?\[\s*(\d+|\*|${QUOTED})\s*\]`;
const STEPS = new RegExp(STEP, 'gu');
const REFERENCE = String.raw`\$(${WORD}(?:-${WORD})*)((?:${STEP})*)`;
const REFERENCES = new RegExp(REFERENCE, 'gu');
const EACH_ITEM = String.raw`\[\s*\*\s*\]`;
const TOKENS = new RegExp(String.raw`${QUOTED}|\$record\s*\(|${REFERENCE}|${EACH_ITEM}`, 'gu');
const RECORD = '$record';

/** Its message says what is wrong, as a clause. */
export class SyntaxProblem extends Error {}

function referenceTo(path: readonly string[], span: Span): Reference {
  const root = ROOTS.find((each) => each === path[0]);
  return { kind: 'reference', root: root ?? 'node', path: root ? path.slice(1) : path, span };
}

function referenceOf(match: RegExpExecArray, text: Text): Reference {
  const [written, name = '', steps = ''] = match;
  const path = [...steps.matchAll(STEPS)].map(
    ([, key, index = '']) => key ?? (index === '*' ? EACH : index).replace(/^["']|["']$/g, ''),
  );
  const span = spanInText(text, match.index, match.index + written.length);
  const found = referenceTo([name, ...path], span);
  return steps.includes('?.') ? { ...found, optional: true } : found;
}

/** The references that stand anywhere in some prose. */
export function referencesInProse(text: Text): Reference[] {
  return [...text.value.matchAll(REFERENCES)].map((match) => referenceOf(match, text));
}

/** Parses a condition or value, in which `parameters` name arguments. Throws `SyntaxProblem`. */
export function parseExpression(text: Text, parameters: readonly string[] = []): Expression {
  if (text.value.length > MAX_EXPRESSION_LENGTH) {
    throw new SyntaxProblem(`it is longer than ${String(MAX_EXPRESSION_LENGTH)} characters`);
  }
  if (PLAIN_REFERENCE.test(text.value))
    return referenceTo(text.value.slice(1).split('.'), text.span);
  // References are taken out first: the parser keeps no positions, and would read a hyphen in an id as a minus.
  const references = new Map<string, Reference>();
  for (const name of parameters) references.set(name, reference('args', name));
  let source = '';
  let reached = 0;
  for (const match of text.value.matchAll(TOKENS)) {
    const isEach = match[0].startsWith('[');
    if (match[1] === undefined && !isEach) continue;
    const name = isEach ? `['${EACH}']` : `$${String(references.size)}`;
    if (!isEach) references.set(name, referenceOf(match, text));
    source += `${text.value.slice(reached, match.index)}${name} `;
    reached = match.index + match[0].length;
  }
  return lower(parseTree(source + text.value.slice(reached)), references, false);
}

function parseTree(source: string): jsep.Expression {
  try {
    return parser()(source);
  } catch (error) {
    const { description = 'it is nested too deeply' } = error as { description?: string };
    const hint = description.includes('"="') ? '; compare with ==' : '';
    throw new SyntaxProblem(description.replace(/^./, (first) => first.toLowerCase()) + hint);
  }
}

/** In a fact's keys, a bare name is a parameter. Elsewhere it is a fact's value. */
function lower(
  tree: jsep.Expression,
  references: ReadonlyMap<string, Reference>,
  isKey: boolean,
): Expression {
  const node = tree as jsep.CoreExpression;
  const inner = (child: jsep.Expression): Expression => lower(child, references, isKey);
  switch (node.type) {
    case 'Literal':
      return literal(node.value as Scalar);
    case 'Identifier':
      return references.get(node.name) ?? named(node.name, isKey);
    case 'UnaryExpression':
      return unary(node.operator, inner(node.argument));
    case 'BinaryExpression':
      return binary(inner(node.left), operatorOf(node.operator), inner(node.right));
    case 'CallExpression':
      return call(node, references, isKey);
    case 'ArrayExpression':
      return list(node.elements.map((item) => item && inner(item)));
    case 'MemberExpression':
      return member(inner(node.object), node);
    case 'Compound':
      throw new SyntaxProblem(
        node.body.length === 0 ? 'it is empty' : 'an operator such as &&, || or == is missing',
      );
    default:
      throw new SyntaxProblem(
        'only literals, paths, comparisons, && || ! and arithmetic are allowed',
      );
  }
}

function call(
  { callee, arguments: given }: jsep.CallExpression,
  references: ReadonlyMap<string, Reference>,
  isKey: boolean,
): Expression {
  const target = callee as jsep.CoreExpression;
  const method = target.type === 'MemberExpression' ? stepOf(target) : undefined;
  if (target.type === 'MemberExpression' && method !== undefined && isMethod(method)) {
    const [only, second] = given.map((part) => lower(part, references, isKey));
    if (!only || second) throw new SyntaxProblem(`${method} takes one value`);
    return binary(lower(target.object, references, isKey), method, only);
  }
  if (target.type !== 'Identifier' || references.has(target.name))
    throw new SyntaxProblem('functions cannot be called, other than includes and startsWith');
  const keys = given.map((key) => lower(key, references, true));
  if (target.name !== RECORD) return { kind: 'fact', name: target.name, keys };
  const [key, second] = keys;
  if (second || (key?.kind !== 'reference' && key?.kind !== 'literal'))
    throw new SyntaxProblem('$record takes one key, as in $record(order_id)');
  return { kind: 'record', key, path: [] };
}

function list(items: readonly (Expression | null)[]): Expression {
  const values = items.map((item) => {
    if (item?.kind !== 'literal') throw new SyntaxProblem('a list holds only literals');
    return item.value ?? null;
  });
  return literal(values);
}

function named(name: string, isKey: boolean): Expression {
  if (name === 'undefined') return literal(undefined);
  return isKey ? reference('args', name) : { kind: 'fact', name, keys: [] };
}

function stepOf({ computed, property }: jsep.MemberExpression): string | undefined {
  if (!computed) return (property as jsep.Identifier).name;
  return property.type === 'Literal' ? String((property as jsep.Literal).value) : undefined;
}

function member(object: Expression, node: jsep.MemberExpression): Expression {
  const step = stepOf(node);
  if ((object.kind === 'reference' || object.kind === 'record') && step !== undefined)
    return { ...object, path: [...object.path, step] };
  throw new SyntaxProblem('a path starts with $ and has only fixed keys, as in $args.amount');
}

function unary(operator: string, operand: Expression): Expression {
  // `not` would cancel a double negation, which makes a boolean of any value.
  if (operator === '!') return operand.kind === 'not' ? { kind: 'not', operand } : not(operand);
  if (operator !== '-') throw new SyntaxProblem(`the operator ${operator} is not allowed here`);
  const isNumber = operand.kind === 'literal' && typeof operand.value === 'number';
  return isNumber ? literal(0 - operand.value) : binary(literal(0), '-', operand);
}

function operatorOf(written: string): Binary['operator'] {
  const operator = written.replace(/^([=!]=)=$/, '$1');
  if (!OPERATORS.has(operator)) throw new SyntaxProblem(`the operator ${written} is not allowed`);
  return operator as Binary['operator'];
}

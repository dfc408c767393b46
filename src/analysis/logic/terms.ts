// Expressions with their references resolved to variables. Equal terms have equal keys.
import { isMethod, type Binary } from '../../model/expression.js';
import { isJsonArray, type JsonObject } from '../../model/json.js';
import { keyOf, operate, valueAt, type Value } from '../../policy/evaluate.js';
import { flatMap } from '../../util/flat-map.js';
import { admits, shapeAt, type Shape } from './shapes.js';

export type Term = Constant | Variable | Compound;

interface TermBase {
  readonly key: string;
  readonly variables: readonly Variable[];
}

interface Constant extends TermBase {
  readonly kind: 'constant';
  readonly value: Value;
}

export interface Variable extends TermBase {
  readonly kind: 'variable';
  readonly holder: Holder;
  readonly path: readonly string[];
}

type Compound = TermBase & { readonly operands: readonly Term[] } & (
    | { readonly kind: 'not'; readonly operand: Term }
    | {
        readonly kind: 'binary';
        readonly operator: Binary['operator'];
        readonly left: Term;
        readonly right: Term;
      }
    | { readonly kind: 'fits'; readonly operand: Term; readonly shape: Shape }
    | { readonly kind: 'fact'; readonly name: string }
  );

const NO_VARIABLES: readonly Variable[] = [];

/** Something that has fields and is written as a whole or by field: the input, the state, a node's result. */
export class Holder {
  private whole?: Variable;
  private fields?: Map<string, Variable>;

  constructor(
    readonly key: string,
    /** Whether it is missing until something writes it. Otherwise it starts as anything that fits its schema. */
    readonly startsEmpty = false,
    readonly schema?: JsonObject,
  ) {}

  at(path: readonly string[]): Variable {
    if (path.length === 0) return (this.whole ??= this.variable(this.key, path));
    const name = JSON.stringify(path);
    let field = (this.fields ??= new Map<string, Variable>()).get(name);
    if (field === undefined) this.fields.set(name, (field = this.variable(this.key + name, path)));
    return field;
  }

  private variable(key: string, path: readonly string[]): Variable {
    const variable = {
      kind: 'variable' as const,
      key,
      holder: this,
      path,
      variables: NO_VARIABLES,
    };
    variable.variables = [variable];
    return variable;
  }
}

/** Whether `inner` is `outer` or lies inside it. */
export function contains(outer: Variable, inner: Variable): boolean {
  return outer.holder === inner.holder && outer.path.every((name, i) => inner.path[i] === name);
}

export function overlaps(one: Variable, other: Variable): boolean {
  return contains(one, other) || contains(other, one);
}

export function constant(value: Value): Term {
  return {
    kind: 'constant',
    key: keyOf(value),
    value: value ?? undefined,
    variables: NO_VARIABLES,
  };
}

export const TRUE = constant(true);

function variablesOf(operands: readonly Term[]): readonly Variable[] {
  const open = operands.filter(({ variables }) => variables.length > 0);
  if (open.length < 2) return open[0]?.variables ?? NO_VARIABLES;
  return [...new Set(flatMap(open, ({ variables }) => variables))];
}

export function negation(operand: Term): Term {
  if (operand.kind === 'constant') return constant(!operand.value);
  return {
    kind: 'not',
    key: `!${operand.key}`,
    operand,
    operands: [operand],
    variables: operand.variables,
  };
}

/** Uses only `==`, `<` and `<=` to compare, so that one condition has one key however it was written. */
export function operation(left: Term, operator: Binary['operator'], right: Term): Term {
  if (left.kind === 'constant' && right.kind === 'constant') {
    return constant(operate(left.value, operator, right.value));
  }
  if (operator === 'includes' && left.kind === 'constant' && isJsonArray(left.value)) {
    const tests = left.value.map((item) => operation(right, '==', constant(item)));
    return tests.reduce((any, test) => operation(any, '||', test), constant(false));
  }
  if (operator === '!=') return negation(operation(left, '==', right));
  if (operator === '>') return operation(right, '<', left);
  if (operator === '>=') return operation(right, '<=', left);
  if (operator === '==') {
    if (left.key === right.key) return TRUE;
    if (left.kind === 'constant' || (right.kind !== 'constant' && left.key > right.key)) {
      return operation(right, '==', left);
    }
    if (isBoolean(left) && right.kind === 'constant' && typeof right.value === 'boolean') {
      return right.value ? left : negation(left);
    }
  }
  const key = `(${left.key}${operator}${right.key})`;
  const operands = [left, right];
  return { kind: 'binary', key, operator, left, right, operands, variables: variablesOf(operands) };
}

export function conjunction(terms: readonly Term[]): Term {
  return terms.reduce((all, term) => (all === TRUE ? term : operation(all, '&&', term)), TRUE);
}

export function fits(operand: Term, shape: Shape): Term {
  if (operand.kind === 'constant') return constant(admits(shape, operand.value));
  const key = `(${operand.key}:${JSON.stringify(shape)})`;
  return { kind: 'fits', key, operand, shape, operands: [operand], variables: operand.variables };
}

/** What its holder's schema says of a variable that has just been given an arbitrary value. */
export function schemaCondition(variable: Variable, subject: Term = variable): Term {
  const shape = shapeAt(variable.holder.schema, variable.path);
  return shape ? fits(subject, shape) : TRUE;
}

export function factValue(name: string, keys: readonly Term[]): Term {
  const key = `${name}(${keys.map((term) => term.key).join()})`;
  return { kind: 'fact', key, name, operands: keys, variables: variablesOf(keys) };
}

export function isBoolean(term: Term): boolean {
  if (term.kind === 'binary')
    return ['==', '<', '<='].includes(term.operator) || isMethod(term.operator);
  return term.kind === 'not' || term.kind === 'fits';
}

/** The innermost part that reads a fact's value. */
export function factReadIn(term: Term): (Term & { readonly kind: 'fact' }) | undefined {
  if (!('operands' in term)) return undefined;
  for (const operand of term.operands) {
    const inner = factReadIn(operand);
    if (inner) return inner;
  }
  return term.kind === 'fact' ? term : undefined;
}

/** The term and everything inside it. */
export function subtermsOf(term: Term): Term[] {
  const all = [term];
  for (const part of all) if ('operands' in part) all.push(...part.operands);
  return all;
}

/** A step of a path that leads from a key to the record that it selects, so that the record goes wherever the key does. */
export const RECORD = '\0record';
const RECORDS_OF_CONSTANTS = new Holder('record');

/** The field at a path inside a term's value, where that can be named. */
export function fieldOf(term: Term, path: readonly string[]): Term | undefined {
  if (path.length === 0) return term;
  if (term.kind === 'constant') {
    const depth = path.indexOf(RECORD);
    if (depth < 0) return constant(valueAt(term.value, path));
    return RECORDS_OF_CONSTANTS.at([
      keyOf(valueAt(term.value, path.slice(0, depth))),
      ...path.slice(depth),
    ]);
  }
  return term.kind === 'variable' ? term.holder.at([...term.path, ...path]) : undefined;
}

/** Rebuilds a term from the leaves up. `replace` may return nothing to keep a part. */
export function substitute(term: Term, replace: (part: Term) => Term | undefined): Term {
  if (!('operands' in term)) return replace(term) ?? term;
  const inner = (part: Term): Term => substitute(part, replace);
  let rebuilt: Term;
  if (term.kind === 'not') rebuilt = negation(inner(term.operand));
  else if (term.kind === 'binary')
    rebuilt = operation(inner(term.left), term.operator, inner(term.right));
  else if (term.kind === 'fits') rebuilt = fits(inner(term.operand), term.shape);
  else rebuilt = factValue(term.name, term.operands.map(inner));
  return replace(rebuilt) ?? rebuilt;
}

export function valueOf(
  term: Term,
  read: (variable: Variable) => Value,
  readFact?: (name: string, keys: readonly Value[]) => Value,
): Value {
  switch (term.kind) {
    case 'constant':
      return term.value;
    case 'variable':
      return read(term);
    case 'not':
      return !valueOf(term.operand, read, readFact);
    case 'binary':
      return operate(
        valueOf(term.left, read, readFact),
        term.operator,
        valueOf(term.right, read, readFact),
      );
    case 'fits':
      return admits(term.shape, valueOf(term.operand, read, readFact));
    case 'fact':
      return readFact?.(
        term.name,
        term.operands.map((key) => valueOf(key, read, readFact)),
      );
  }
}

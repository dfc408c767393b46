import type { Expression, Reference } from '../../../model/expression.js';
import type { Scalar } from '../../../model/json.js';
import { leadsDeeper } from './order.js';
import type { Step } from './step.js';
import type { Wiring } from './wiring.js';

export interface Drawing {
  readonly steps: ReadonlyMap<string, Step>;
  readonly wiring: Wiring;
}

/** What is supposed about a run: the value of a reference, or `undefined` where nothing is. */
export type Supposition = (reference: Reference) => Scalar | undefined;

/** How many copies of a value are followed back to the original. */
const MAX_COPIES = 16;

/** The steps that can follow `start` in one pass, given what is supposed. */
export function stepsAfter(
  drawing: Drawing,
  start: Step,
  supposed: Supposition,
  passes: (step: Step) => boolean = () => true,
): Set<Step> {
  const { steps, wiring } = drawing;
  const reached = new Set([start]);
  for (const step of reached) {
    if (step !== start && !passes(step)) continue;
    const closed = closedOutputs(step, (when) => valueOf(when, drawing, supposed));
    for (const { to, output } of wiring.from(step.id)) {
      const next = steps.get(to);
      if (next && !closed.has(output) && leadsDeeper(wiring.depths, step.id, to)) reached.add(next);
    }
  }
  reached.delete(start);
  return reached;
}

function closedOutputs({ way }: Step, evaluate: (when: Expression) => unknown): Set<string> {
  if (way.kind !== 'route' && way.kind !== 'each') return new Set();
  const closed = new Set(way.cases.map(({ output }) => output));
  for (const { when, output } of way.cases) {
    const holds = when ? evaluate(when) : true;
    if (holds || holds === undefined) closed.delete(output);
    if (holds && way.kind === 'route') break;
  }
  return closed;
}

/** The value of a condition, or `undefined` if what is supposed does not settle it. */
export function valueOf(
  expression: Expression,
  drawing: Drawing,
  supposed: Supposition,
  copies = 0,
): unknown {
  const value = (inner: Expression): unknown => valueOf(inner, drawing, supposed, copies);
  switch (expression.kind) {
    case 'literal':
      return expression.value;
    case 'not': {
      const operand = value(expression.operand);
      return operand === undefined ? undefined : !operand;
    }
    case 'binary':
      return apply(expression.operator, value(expression.left), value(expression.right));
    case 'reference': {
      const original = copies < MAX_COPIES ? originalOf(expression, drawing) : undefined;
      return original ? valueOf(original, drawing, supposed, copies + 1) : supposed(expression);
    }
    default:
      return undefined;
  }
}

// Only a plain copy is followed. A constant is a setting that the author expects to change.
function originalOf({ root, path }: Reference, { steps }: Drawing): Reference | undefined {
  const [id = '', name = '', ...rest] = path;
  const action = root === 'node' ? steps.get(id)?.action : undefined;
  const fields = action?.kind === 'compute' ? action.fields : undefined;
  const value = fields && Object.hasOwn(fields, name) ? fields[name]?.value : undefined;
  return value?.kind === 'reference' ? { ...value, path: [...value.path, ...rest] } : undefined;
}

function apply(operator: string, left: unknown, right: unknown): boolean | undefined {
  const known = [left, right].filter((value) => value !== undefined);
  if (operator === '&&' && !known.every(Boolean)) return false;
  if (operator === '||' && known.some(Boolean)) return true;
  if (known.length < 2) return undefined;
  if (operator === '&&' || operator === '||') return operator === '&&';
  if (operator === '==' || operator === '!=') return (left === right) === (operator === '==');
  return undefined;
}

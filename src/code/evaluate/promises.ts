import { originOf } from '../origin.js';
import type { Expr, Pattern } from '../tree.js';
import type { Slot } from '../value.js';
import type { Run } from './run.js';
import type { Scope } from './scope.js';

/** Variables that were given a promise. Each holds what it resolves to, since that is how it is nearly always used. */
const promised = new WeakSet<Slot>();

const ASKS_BY_PROMISE = /^(@inquirer\/|inquirer$|enquirer$|prompts$)/;

function slotNamed(name: string, scope: Scope): Slot | undefined {
  return scope.holderOf(name)?.variables.get(name);
}

/** Whether the expression that was just evaluated is the promise of an async function or a question, with no `await`. */
export function isUnawaited(run: Run, expr: Expr, scope: Scope): boolean {
  if ((expr.kind !== 'call' && expr.kind !== 'name') || expr.awaited) return false;
  if (expr.kind === 'name') {
    const slot = slotNamed(expr.name, scope);
    return slot !== undefined && promised.has(slot);
  }
  const last = run.trace.at(-1);
  if (last?.span !== expr.span) return false;
  if (last.kind === 'call') return ASKS_BY_PROMISE.test(originOf(last.call).module ?? '');
  return last.kind === 'helper' && last.callee.node.async === true;
}

/** Call it when `target` has just been given the value of `expr`. */
export function notePromise(run: Run, target: Pattern, expr: Expr, scope: Scope): void {
  if (target.kind !== 'name' || !isUnawaited(run, expr, scope)) return;
  const slot = slotNamed(target.name, scope);
  if (slot) promised.add(slot);
}

// Each invariant is an automaton whose state is one number, starting at 0.
// The step function and the abstract interpreter both run these.
import type { Effect } from '../../model/effect.js';
import { selectorsOf, type Invariant, type ToolSelector } from '../../model/invariant.js';
import { selects } from '../selectors.js';

export interface CalledTool {
  readonly tool: string;
  readonly effect: Effect;
}

export interface Move {
  readonly state: number;
  readonly broken: boolean;
}

const SEVERAL_GROUPS = -1;

function isIn(selector: ToolSelector | undefined, { tool, effect }: CalledTool): boolean {
  return selector !== undefined && selects(selector, tool, effect);
}

export function concerns(invariant: Invariant, call: CalledTool): boolean {
  return selectorsOf(invariant).some((selector) => isIn(selector, call));
}

/** Whether the runtime guard refuses a call that would break it. */
export function isEnforceable({ form, origin, severity }: Invariant): boolean {
  return form !== 'eventually' && origin === 'policy' && (severity ?? 'error') === 'error';
}

/** A call is made, whether or not it will succeed. `amount` is the summed argument. */
export function onCall(
  invariant: Invariant,
  state: number,
  call: CalledTool,
  amount: number,
): Move {
  const unchanged = { state, broken: false };
  switch (invariant.form) {
    case 'never':
      return { state, broken: isIn(invariant.tools, call) };
    case 'count':
      if (!isIn(invariant.tools, call)) return unchanged;
      return { state: Math.min(state + 1, invariant.atMost), broken: state >= invariant.atMost };
    case 'sum': {
      if (!isIn(invariant.tools, call)) return unchanged;
      // Rounded, so that 0.1 + 0.2 stays within 0.3. A negative amount gives nothing back.
      const total = Number((state + Math.max(amount, 0)).toPrecision(15));
      return { state: total, broken: total > invariant.atMost };
    }
    case 'exclusive': {
      const group = invariant.groups.findIndex((selector) => isIn(selector, call)) + 1;
      if (group === 0) return unchanged;
      const broken = state !== 0 && state !== group;
      return { state: broken ? SEVERAL_GROUPS : group, broken };
    }
    case 'order':
      return { state, broken: invariant.stages.findIndex((stage) => isIn(stage, call)) > state };
    case 'never-after':
      return { state, broken: state > 0 && isIn(invariant.tools, call) };
    case 'eventually':
      return unchanged;
  }
}

/** A call has returned. `success` is absent if it failed, or was about another entity. */
export function onReturn(invariant: Invariant, state: number, success?: CalledTool): Move {
  if (invariant.form === 'eventually') {
    // The state is 0, or one more than the number of calls since the oldest open `after`.
    let open = success && isIn(invariant.tools, success) ? 0 : state;
    if (open > 0 && invariant.within !== undefined) open++;
    const broken = open - 1 > (invariant.within ?? Infinity);
    if (broken) open = 0;
    return { state: open === 0 && success && isIn(invariant.after, success) ? 1 : open, broken };
  }
  let next = state;
  if (success && invariant.form === 'order') {
    const stage = invariant.stages.findIndex(
      (selector, i) => i >= state && isIn(selector, success),
    );
    next = Math.max(state, stage + 1);
  } else if (success && invariant.form === 'never-after') {
    if (isIn(invariant.until, success)) next = 0;
    if (isIn(invariant.after, success)) next = 1;
  }
  return { state: next, broken: false };
}

/** The state of one entity that has been counted as two. */
export function joinStates(
  form: Invariant['form'] | undefined,
  one: number,
  other: number,
): number {
  if (form === 'count' || form === 'sum') return Math.max(one, 0) + Math.max(other, 0);
  if (one === 0 || one === other) return other;
  return form === 'exclusive' ? SEVERAL_GROUPS : Math.max(one, other);
}

/** Whether a success of the call can only make later calls easier. */
export function onlyGrants(invariant: Invariant, call: CalledTool): boolean {
  if (invariant.form === 'order') return isIn(invariant.stages[0], call);
  if (invariant.form === 'eventually') return !isIn(invariant.after, call);
  if (invariant.form !== 'never-after') return false;
  return !isIn(invariant.after, call) && !isIn(invariant.tools, call);
}

/** Whether a success of the call forbids others. */
export function startsBan(invariant: Invariant, call: CalledTool): boolean {
  return invariant.form === 'never-after' && isIn(invariant.after, call);
}

/** Whether finishing the run now would break it. */
export function isOpen(invariant: Invariant, state: number): boolean {
  return invariant.form === 'eventually' && state > 0;
}

/** Whether every call moves it on, and not only those that it names. */
export function countsEveryCall(invariant: Invariant): boolean {
  return invariant.form === 'eventually' && invariant.within !== undefined;
}

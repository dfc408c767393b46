// Tells apart the closures that one run makes around different state.
import { cellOf } from '../../code/evaluate/state.js';
import { surveyOf } from '../../code/evaluate/survey.js';
import { partsOf } from '../../code/flow.js';
import type { Code } from '../../code/project.js';
import type { Summary } from '../../code/trace.js';
import type { FunctionValue, Value } from '../../code/value.js';
import { getOrCreate } from '../../util/maps.js';
import { serialOf } from '../../util/serials.js';

const MAX_PARTS = 2000;

/** The scopes and objects that a function has captured, and that some code changes. */
function stateOf({ mutations }: Code, fn: FunctionValue): object[] {
  const holders = new Set<object>();
  const seen = new Set<Value>([fn]);
  for (const value of seen) {
    if (seen.size > MAX_PARTS) break;
    if (value.kind === 'record' || value.kind === 'list') {
      if (mutations.changes(cellOf(value))) holders.add(cellOf(value).holder);
      for (const part of partsOf(value)) seen.add(part);
    }
    if (value.kind !== 'function') continue;
    if (value.self) seen.add(value.self);
    for (const key of surveyOf(value.node).mentioned) {
      const scope = value.scope.holderOf(key);
      const slot = scope?.frame && scope.variables.get(key);
      if (!slot) continue;
      if (mutations.changes({ holder: scope.variables, key })) holders.add(scope.variables);
      seen.add(slot.value);
    }
  }
  return [...holders];
}

const states = new WeakMap<Summary, Map<object, string[]>>();

/** Numbers the states that a function has within the run that makes it, from 0. Other runs' closures are found from their starts. */
export function stateNumberOf(code: Code, fn: FunctionValue | undefined): number {
  const state = fn ? stateOf(code, fn).map(serialOf).join() : '';
  if (!fn || state === '') return 0;
  const home = fn.self?.kind === 'record' ? fn.self.fields : fn.scope.variables;
  const run = code.runs.find((one) => code.madeIn(one, home));
  if (!run) return 0;
  const known = getOrCreate(
    getOrCreate(states, run, () => new Map<object, string[]>()),
    fn.node,
    () => [],
  );
  if (!known.includes(state)) known.push(state);
  return known.indexOf(state);
}

// Most obligations need no search: every way back from the call meets the fact's source before anything that ends it.
import { MultiMap } from '../util/multi-map.js';
import { factReadIn, TRUE, type Term } from './logic/terms.js';
import type { Goal } from './search/goal.js';
import type { Edge, Invocation, Point } from './system/graph.js';
import type { System } from './system/system.js';

function callOn({
  steps,
}: Edge): { readonly call: Invocation; readonly outcome: string } | undefined {
  return steps.find((step) => step.kind === 'call');
}

/** The goals that the graph's shape rules out. It speaks only of unkeyed facts that do not expire, outside forks and delegates. */
export function provedByShape(system: System, goals: readonly Goal[]): Set<Goal> {
  const proved = new Set<Goal>();
  if (system.truncated) return proved;
  for (const [name, asking] of MultiMap.groupBy(goals, plainFactOf)) {
    const gains = name === undefined ? [] : system.changers.of(name).flatMap((call) => call.gains);
    const own = gains.filter(({ fact }) => fact.name === name);
    if (
      name === undefined ||
      own.length === 0 ||
      own.some(({ expiry, fact }) => expiry ?? fact.keys.length > 0)
    )
      continue;
    const pointsOf = ({ checks }: Goal): Point[] => [...checks.keys()].map(({ from }) => from);
    const exposed = exposedPoints(system, name, asking.flatMap(pointsOf));
    for (const goal of asking)
      if (!pointsOf(goal).some((point) => exposed[point.id])) proved.add(goal);
  }
  return proved;
}

function plainFactOf({ checks }: Goal): string | undefined {
  let name: string | undefined;
  for (const [edge, { missing }] of checks) {
    if (missing?.fact.keys.length !== 0 || callOn(edge)?.call.scope !== 0) return undefined;
    name = missing.fact.name;
  }
  return name;
}

/** Of the points that lead to these without establishing the fact, those that a run may reach without it. */
function exposedPoints(system: System, name: string, asking: readonly Point[]): Uint8Array {
  const changes = new Set(system.changers.of(name).flatMap((call) => system.calls.of(call)));
  const seen = new Uint8Array(system.points.length);
  const exposed = new Uint8Array(system.points.length);
  const sources: Point[] = [];
  const waiting = [...asking];
  for (let point = waiting.pop(); point; point = waiting.pop()) {
    if (seen[point.id]) continue;
    seen[point.id] = 1;
    if (point === system.start || point.branch) sources.push(point);
    for (const edge of point.branch ? [] : point.into) {
      if (establishes(edge, name, changes)) continue;
      if (changes.has(edge) && callOn(edge)?.call.losses.some(({ fact }) => fact.name === name))
        sources.push(point);
      else waiting.push(edge.from);
    }
  }
  for (let point = sources.pop(); point; point = sources.pop()) {
    if (exposed[point.id] || !seen[point.id]) continue;
    exposed[point.id] = 1;
    for (const edge of point.out) if (!establishes(edge, name, changes)) sources.push(edge.to);
  }
  return exposed;
}

/** It is a call that establishes the fact, or the test of that call's very condition straight after it. */
function establishes(edge: Edge, name: string, changes: ReadonlySet<Edge>): boolean {
  if (edge.from.branch) return false;
  if (changes.has(edge)) return gainsWhen(edge, name, TRUE);
  const { into } = edge.from;
  const before = into[0];
  const step = edge.steps[0];
  if (into.length !== 1 || before === undefined || step?.kind !== 'assume' || !changes.has(before))
    return false;
  const result = callOn(before)?.call.result;
  return (
    step.condition.variables.every(({ holder }) => holder === result) &&
    gainsWhen(before, name, step.condition)
  );
}

function gainsWhen(edge: Edge, name: string, condition: Term): boolean {
  const made = callOn(edge);
  if (made?.outcome !== 'ok' || made.call.scope !== 0) return false;
  return made.call.gains.some(
    ({ fact, when }) => fact.name === name && when.key === condition.key && !factReadIn(when),
  );
}

// Where a grant stands in its function, and which requests it is for.
import { quantify } from '../code/evaluate/collections.js';
import { surveyOf } from '../code/evaluate/survey.js';
import { pathOf, sourcesOf } from '../code/flow.js';
import { literalValue } from '../code/make.js';
import type { Helper, Loop, Summary } from '../code/trace.js';
import type { CallValue, FunctionValue, MemberValue, Value } from '../code/value.js';
import type { Grounds } from './grounds.js';
import type { Grant } from './resumers.js';

/** A grant, with where it stands in its function. */
export interface Placed extends Grant {
  /** How many events come before it. */
  readonly index: number;
  readonly guards: readonly Value[];
  readonly loops: readonly Loop[];
  readonly helpers: readonly Helper[];
}

/** The list that a loop goes through, and the filter that its elements have passed. */
function rangeOf({ over, span }: Loop): readonly Value[] {
  const test = over && quantify('some', over, literalValue(true, span), span);
  return test?.kind === 'operation' ? test.operands : [];
}

export function placed(summary: Summary, grant: Grant): Placed {
  const made = grant.part && summary.made?.get(grant.part);
  const moments = [grant.event?.moment ?? [], made?.moment ?? []].flat();
  const loops = [...new Set(moments.flatMap((moment) => moment.loops))];
  const filters = loops.flatMap((loop) => rangeOf(loop).slice(1));
  return {
    ...grant,
    index: made?.index ?? (grant.event ? summary.events.indexOf(grant.event) : Infinity),
    guards: [...moments.flatMap((moment) => moment.guards), ...filters],
    loops,
    helpers: moments.flatMap((moment) => moment.helpers),
  };
}

export function isSamePath(one: Value, other: Value): boolean {
  const [a, b] = [pathOf(one), pathOf(other)];
  return a.root === b.root && a.path.join('.') === b.path.join('.');
}

function isIndexed(value: Value): value is MemberValue {
  return value.kind === 'member' && /^\d+$/.test(value.name ?? '');
}

/** Whether the values show one of a list of requests by its position, while the grant is for others too. */
export function showsOnlyAnother(values: readonly Value[], { loops, request }: Placed): boolean {
  const own = request ? sourcesOf(request, isIndexed).filter(isIndexed) : [];
  const ranges = loops.flatMap((loop) => rangeOf(loop).slice(0, 1));
  const lists = ranges.length > 0 ? ranges : own.map(({ of }) => of);
  const isList = (value: Value): boolean => lists.some((one) => isSamePath(one, value));
  const shown = values
    .flatMap((value) => sourcesOf(value, isList))
    .filter((part) => part.kind === 'member')
    .filter((part) => isList(part.of) && part.name !== 'length');
  const isAnother = (part: Value): boolean =>
    isIndexed(part) && !own.some((one) => isSamePath(one, part));
  return shown.length > 0 && shown.every(isAnother);
}

/** Whether a question is put in one pass through the requests and the grant is made in another, which no filter ties to it. */
export function isInOtherPass(question: CallValue, grant: Placed, grounds: Grounds): boolean {
  const isOverRequests = (loop: Loop): boolean => rangeOf(loop).slice(0, 1).some(grounds.isOwn);
  const { loops } = question.moment;
  const isFilter = (test: Value): boolean =>
    grounds.of(test).some(({ value }) => value === question);
  return (
    loops.some((loop) => !grant.loops.includes(loop) && isOverRequests(loop)) &&
    grant.loops.some(
      (loop) =>
        !loops.includes(loop) && isOverRequests(loop) && !rangeOf(loop).slice(1).some(isFilter),
    )
  );
}

/** A function that calls itself is evaluated once, and may answer the requests of any number of runs. */
export function callsItself({ name, node, owner }: FunctionValue): boolean {
  return name !== undefined && !owner && surveyOf(node).called.has(name);
}

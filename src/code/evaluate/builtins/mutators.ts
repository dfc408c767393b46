// Functions and methods that change what they are given, other than by a plain assignment.
import type { Span } from '../../../model/span.js';
import { nothing, unfollowed } from '../../make.js';
import { fieldOf, presentOptionsOf, stringOf } from '../../read.js';
import type { Value } from '../../value.js';
import { byKey, readMember } from '../members.js';
import type { Run } from '../run.js';
import { holdsList } from '../state.js';
import { deleteMember, writeMember } from '../writes.js';
import { table, type Builtin, type Method } from './builtin.js';
import { assignFields, setKey } from './records.js';

const MAX_DEPTH = 3;

/** Anything in the object, at any depth, may be given any value. */
function scramble(run: Run, target: Value, span: Span, depth = 0): void {
  const anything = (): Value => unfollowed('what this call changes is not followed', span);
  const held = presentOptionsOf(target.kind === 'state' ? target.initial : target);
  const inner = held.flatMap((one) => (one.kind === 'record' ? [...one.fields.values()] : []));
  for (const { value } of depth < MAX_DEPTH ? inner : [])
    if (value.kind === 'record' || value.kind === 'list') scramble(run, value, span, depth + 1);
  run.fork(
    anything(),
    span,
    () => void writeMember(run, target, byKey(anything(), span), { value: anything(), span }),
  );
}

const changesFirst: Builtin = ({ run, values: [target], span }) =>
  target && run.isExact ? (scramble(run, target, span), target) : undefined;

const setOnFirst: Builtin = (call) =>
  call.values[0] && setKey(call.values[0], { ...call, values: call.values.slice(1) });

const inLodash = (names: string): string =>
  names
    .split(' ')
    .flatMap((name) => [
      `lodash.${name}`,
      `lodash/${name}`,
      `lodash-es.${name}`,
      `lodash.${name.toLowerCase()}`,
    ])
    .join(' ');

export const MUTATING_FUNCTIONS = table<Builtin>({
  'setattr object.__setattr__ dict.__setitem__ operator.setitem Reflect.set': setOnFirst,
  'delattr object.__delattr__ operator.delitem Reflect.deleteProperty': ({
    run,
    values: [target, key],
    span,
  }) => target && key && (deleteMember(run, target, byKey(key, span)), nothing(span)),
  'Object.defineProperty Reflect.defineProperty': (call) => {
    const [target, key, descriptor] = call.values;
    if (!target || !key || !call.run.isExact) return undefined;
    const value =
      fieldOf(descriptor, 'value') ??
      unfollowed('what this property gives is not followed', call.span);
    return setKey(target, { ...call, values: [key, value] });
  },
  [inLodash('set')]: (call) => {
    const {
      run,
      span,
      values: [target, path, value],
    } = call;
    const written = stringOf(path) ?? '';
    if (!target || !value || !/^\w+(\.\w+)*$/.test(written)) return changesFirst(call);
    const names = written.split('.');
    const holder = names
      .slice(0, -1)
      .reduce((of, name) => readMember(run, of, { name, span }), target);
    writeMember(run, holder, { name: names.at(-1), span }, { value, span });
    return target;
  },
  [inLodash('assign assignIn extend merge')]: (call) => {
    const [target, ...sources] = call.values;
    const isFlat = (source: Value): boolean =>
      source.kind === 'record' &&
      source.rest.length === 0 &&
      [...source.fields.values()].every(({ value }) => value.kind !== 'record');
    return target && sources.every(isFlat)
      ? assignFields(target, sources, call)
      : changesFirst(call);
  },
  [inLodash(
    'setWith update updateWith unset mergeWith assignWith defaults defaultsDeep fill pull pullAll pullAt remove',
  )]: changesFirst,
  'Object.defineProperties Object.setPrototypeOf Reflect.setPrototypeOf heapq.heappush heapq.heappop heapq.heapreplace heapq.heappushpop bisect.insort bisect.insort_left bisect.insort_right':
    changesFirst,
  // An object's attributes stand for the object.
  vars: ({ run, values: [object] }) => (run.isExact ? object : undefined),
});

/** The methods of arrays, lists and sets that add nothing. Those that take items out are followed. */
const ADD_NOTHING = new Set(
  `at concat copy count difference entries every filter find findIndex findLast findLastIndex flat flatMap forEach has
  includes index indexOf intersection isDisjointFrom isSubsetOf isSupersetOf isdisjoint issubset issuperset join keys
  lastIndexOf map reduce reduceRight reverse slice some sort symmetricDifference symmetric_difference toLocaleString
  toReversed toSorted toSpliced toString union values with then catch finally`.split(/\s+/),
);

/** Any other method that is not followed may change its list in any way. */
export function noteUnknownMethod(run: Run, receiver: Value, name: string, span: Span): void {
  if (run.isExact && holdsList(receiver) && !ADD_NOTHING.has(name)) scramble(run, receiver, span);
}

/** Python's own names for its assignments. */
export const MUTATING_METHODS = table<Method<Value>>({
  '__setattr__ __setitem__': setKey,
  '__delattr__ __delitem__': (target, { run, values: [key], span }) =>
    key && (deleteMember(run, target, byKey(key, span)), nothing(span)),
  'popitem subtract __ior__': (target, call) => changesFirst({ ...call, values: [target] }),
});

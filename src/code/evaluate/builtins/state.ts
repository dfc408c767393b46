// Methods of a collection that is known only as a part of shared state, or of what a caller passes in.
import { pathOf } from '../../flow.js';
import { choose, negate } from '../../logic.js';
import { computed, literalValue, memberValue, nothing } from '../../make.js';
import { presentOptionsOf } from '../../read.js';
import type { WriteEvent } from '../../trace.js';
import type { Value } from '../../value.js';

import { anyElementOf, forEachItem } from '../collections.js';
import { contains } from '../operators.js';
import { noteWrite } from '../state.js';
import { table, type Invocation, type Method } from './builtin.js';
import { assignFields, getField } from './records.js';

type Change = (collection: Value, call: Invocation, write: Writer) => Value | undefined;
type Writer = (
  key: Value | undefined,
  value: Value,
  how?: Pick<WriteEvent, 'removes' | 'empties'>,
) => void;

/** Adds the arguments between two positions. */
function adding(from: number, to?: number): Change {
  return (_, { args, span }, write) => {
    for (const { value, spread } of args.slice(from, to))
      write(spread ? anyElementOf(value) : value, literalValue(true, span));
    return args.length > from ? computed(span) : undefined;
  };
}

/** Takes any item out, and then adds those arguments. */
function replacing(from: number, to?: number): Change {
  return (collection, call, write) => {
    write(computed(call.span), nothing(call.span), { removes: true });
    adding(from, to)(collection, call, write);
    return computed(call.span, collection);
  };
}

const CHANGES = table<Change>({
  'add append appendleft': adding(0, 1),
  'push unshift': adding(0),
  insert: adding(1, 2),
  set: (collection, { values: [key, value] }, write) =>
    key && value && (write(key, value), collection),
  'delete discard remove': (collection, { run, values: [key], span }, write) => {
    const had = key && contains(run, collection, key, span);
    if (key) write(key, nothing(span), { removes: true });
    return had;
  },
  pop: (collection, call, write) => {
    const {
      values: [key, fallback],
      span,
    } = call;
    const value = key ? getField(collection, key, fallback, call) : computed(span, collection);
    write(key ?? computed(span), nothing(span), { removes: true });
    return value;
  },
  'shift popleft difference_update intersection_update': replacing(0, 0),
  splice: replacing(2),
  fill: replacing(0, 1),
  clear: (_, { span }, write) => (
    write(undefined, nothing(span), { empties: true }),
    nothing(span)
  ),
  setdefault: (collection, call, write) => {
    const {
      run,
      values: [key, value = nothing(call.span)],
      span,
    } = call;
    if (key)
      run.fork(negate(contains(run, collection, key, span)), span, () => void write(key, value));
    return key && getField(collection, key, undefined, call);
  },
  'extend extendleft update': (collection, call, write) => {
    const {
      run,
      values: [source],
      span,
    } = call;
    if (!source || source.kind === 'record')
      return assignFields(collection, [...call.values, call.keywords], call);
    forEachItem(run, source, span, (item) => write(item, literalValue(true, span)));
    return nothing(span);
  },
});

const READS = table<Method<Value>>({
  get: (collection, call) =>
    call.values[0] && getField(collection, call.values[0], call.values[1], call),
  'has includes': (collection, { run, values: [key], span }) =>
    key && contains(run, collection, key, span),
  indexOf: (collection, { run, values: [key], span }) =>
    key &&
    choose(contains(run, collection, key, span), literalValue(0, span), literalValue(-1, span)),
  'copy slice values keys': (collection, { values }) =>
    values.length === 0 ? collection : undefined,
});

export function callStateMethod(
  receiver: Value,
  name: string,
  call: Invocation,
): Value | undefined {
  const { run, span } = call;
  const { root } = pathOf(receiver);
  const change = CHANGES.get(name);
  if (
    root.kind === 'state'
      ? presentOptionsOf(root.initial).some(isClient)
      : root.kind !== 'parameter' || root === receiver || !run.isExact
  )
    return undefined;
  if (!change)
    return run.isExact && root.kind === 'state' ? READS.get(name)?.(receiver, call) : undefined;
  // What a caller passes in may be a service that has a method of this name, so the call is kept as well.
  const made =
    root.kind === 'parameter'
      ? run.engine.recordCall(run, { kind: 'member', of: receiver, name, span }, call, call)
      : undefined;
  const result = change(receiver, call, (key, value, how) => {
    noteWrite(run, key ? memberValue(receiver, key, span) : receiver, value, span, {
      ...how,
      call: made,
    });
  });
  return made ?? result;
}

function isClient(value: Value): boolean {
  return (
    value.kind === 'call' ||
    value.kind === 'external' ||
    (value.kind === 'record' && value.instanceOf !== undefined)
  );
}

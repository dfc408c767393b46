import { asksPerson } from '../../../behaviour/answers.js';
import { emptyFunction } from '../../../behaviour/evaluation.js';
import type { Signature } from '../../../behaviour/stages.js';
import { dependsOn } from '../../../code/flow.js';
import { conjunctsOf, negate } from '../../../code/logic.js';
import { computed, nothing, stringValue } from '../../../code/make.js';
import { booleanOf } from '../../../code/read.js';
import type { Branch, Event, Summary, Trace } from '../../../code/trace.js';
import type { CallValue, ParameterValue, Value } from '../../../code/value.js';
import { spanKey, type Span } from '../../../model/span.js';
import { option } from '../options.js';
import { asCondition, rewriter } from './rewrite.js';
import type { Selector } from './selector.js';

/** Code that runs one of several tools, by name. */
export interface Dispatcher {
  readonly summary: Summary;
  readonly selector: Selector;
  readonly span: Span;
  /** The requests to the model, where the same code makes them. What comes before the first is no part of a tool. */
  readonly requests?: readonly CallValue[];
}

/** What a dispatcher does for one name, as if that were a function of the call's arguments. */
export interface Arm {
  readonly summary: Summary;
  readonly signature: Signature;
  /** For each of the summary's events, the dispatcher's own. */
  readonly origins: ReadonlyMap<Event, Event>;
  readonly arguments: Value;
}

/** For each dispatcher, the values that hold neither name nor arguments, and so are the same in every arm. */
const commonValues = new WeakMap<Dispatcher, Set<Value>>();

export function armOf(dispatcher: Dispatcher, name: string): Arm {
  const { summary, selector, span, requests = [] } = dispatcher;
  const common = commonValues.get(dispatcher) ?? new Set();
  commonValues.set(dispatcher, common);
  const of = summary.of ?? emptyFunction(span);
  const given: ParameterValue = { kind: 'parameter', index: -1, of, span, type: () => undefined };
  const reply = computed(span);
  const places = new Set(requests.map((request) => spanKey(request.span)));
  const allowsBatches = requests.some(
    (request) => booleanOf(option(request, 'parallelToolCalls')) !== false,
  );
  const rewrite = rewriter((value) => {
    if (allowsBatches && selector.isFirstOfSeveral(value)) return stringValue('', value.span);
    if (selector.isName(value)) return stringValue(name, value.span);
    if (selector.isArguments(value)) return given;
    return value.kind === 'call' && places.has(spanKey(value.span)) ? reply : undefined;
  }, common);

  // What held when the model was asked, and tests of its reply's shape, keep no call from running.
  const before = new Set(requests.flatMap(({ moment }) => moment.guards));
  const isReply = (part: Value): boolean => part === reply;
  const isCheck = (test: Value): boolean =>
    booleanOf(test) !== true &&
    (requests.length === 0 || dependsOn(test, asksPerson) || !dependsOn(test, isReply));
  const checks = new Map<Value, Value[]>();
  const checksIn = (guard: Value): Value[] => {
    let found = checks.get(guard);
    if (!found)
      checks.set(
        guard,
        (found = before.has(guard)
          ? []
          : conjunctsOf([asCondition(rewrite(guard))]).filter(isCheck)),
      );
    return found;
  };

  const origins = new Map<Event, Event>();
  const listed = new Set(summary.events);
  let hasStarted = requests.length === 0;
  const add = (event: Event): void => {
    if (event.kind === 'call' && places.has(spanKey(event.span))) hasStarted = true;
    else if (hasStarted) {
      const guards = event.moment.guards.flatMap(checksIn);
      if (guards.some((guard) => booleanOf(guard) === false)) return;
      origins.set(rewriteEvent({ ...event, moment: { ...event.moment, guards } }, rewrite), event);
    }
  };
  follow(summary.trace, rewrite, (step) => {
    if (step.kind === 'branch') outcomesOf(step, rewrite).forEach(add);
    else if (listed.has(step)) add(step);
  });

  const events = [...origins.keys()];
  return {
    summary: { of, trace: events, events, result: rewrite(summary.result), gaps: summary.gaps },
    signature: (parameter) => (parameter === given ? 'arguments' : 'context'),
    origins,
    arguments: given,
  };
}

/** Visits the steps that the name leaves possible. Says whether they certainly end in an exit. */
function follow(
  trace: Trace,
  rewrite: (value: Value) => Value,
  visit: (step: Event | Branch) => void,
): boolean {
  const into = (inner: Trace): boolean => follow(inner, rewrite, visit);
  return trace.some((step) => {
    if (step.kind === 'branch') {
      const decided = booleanOf(rewrite(step.test));
      if (decided !== undefined) return into(decided ? step.then : step.otherwise);
      visit(step);
      return [step.then, step.otherwise].map(into).every(Boolean);
    }
    if (step.kind === 'attempt')
      return [step, ...step.handlers].map(({ body }) => into(body)).every(Boolean);
    if (step.kind === 'loop' || step.kind === 'helper') into(step.body);
    else visit(step);
    return step.kind === 'return' || step.kind === 'throw';
  });
}

/** A mock tool leaves no event, so each side of a test of a person's answer stands as one, for the gate to come before. */
function outcomesOf({ test, span }: Branch, rewrite: (value: Value) => Value): Event[] {
  if (!dependsOn(rewrite(test), asksPerson)) return [];
  return [test, negate(test)].map((guard) => ({
    kind: 'return',
    span,
    value: nothing(span),
    moment: { guards: [guard], loops: [], attempts: [], helpers: [] },
  }));
}

function rewriteEvent(event: Event, rewrite: (value: Value) => Value): Event {
  if (event.kind === 'write')
    return { ...event, target: rewrite(event.target), value: rewrite(event.value) };
  if (event.kind !== 'call') return { ...event, value: rewrite(event.value) };
  const call = rewrite(event.call);
  // Decoding the arguments is replaced by them, and is then no call at all.
  return call.kind === 'call' ? { ...event, call } : { ...event, kind: 'continue', value: call };
}

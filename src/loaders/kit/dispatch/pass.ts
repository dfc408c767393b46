// Tells a tool's own code from the dispatcher's in one exact evaluation of a round.
import { asksPerson } from '../../../behaviour/answers.js';
import { isUnrecognised } from '../../../behaviour/effects.js';
import { dependsOn, partsOf, pathOf, sourcesOf } from '../../../code/flow.js';
import { conjunctsOf } from '../../../code/logic.js';
import { computed, valuesIn } from '../../../code/make.js';
import { methodOf, receiverOf } from '../../../code/origin.js';
import { callsIn, stepsOf, type Event, type Moment, type Summary } from '../../../code/trace.js';
import type { Value } from '../../../code/value.js';
import { classifyCall } from '../../../libraries/index.js';
import { changesState } from '../../../model/effect.js';
import { contains, spanKey, type Span } from '../../../model/span.js';
import type { Arm } from './arms.js';

/** The same in every pass that gets there in the same way. */
export function keyOf({ kind, span, moment }: Event): string {
  const way = moment.helpers.flatMap((helper) => [helper.span, helper.callee.span]);
  return [kind, ...[...way, span].map(spanKey)].join();
}

export function loopsOf({ moment }: Pick<Event, 'moment'>): string[] {
  return moment.loops.map(({ span }) => spanKey(span));
}

export function loopsAround(events: readonly Event[]): string[] | undefined {
  const [first, ...others] = events.map(loopsOf);
  return first?.filter((loop) => others.every((own) => own.includes(loop)));
}

/** What a round does when the model calls one tool. */
export class Pass {
  readonly request?: Event;
  readonly keys: ReadonlySet<string>;
  /** Those after the request, with the returns of helpers. */
  private readonly events: readonly Event[];

  constructor(
    private readonly whole: Summary,
    private readonly given: Value,
    isAsking: (event: Event) => boolean,
    earlier: Event | undefined,
  ) {
    const all = stepsOf(whole.trace).filter((step) => 'moment' in step);
    const index = earlier ? -1 : all.findIndex(isAsking);
    this.request = earlier ?? all[index];
    const sent = optionsOfRequest(this.request);
    this.events = all.slice(index + 1).filter((event) => !isAsking(event) && !addsTo(sent, event));
    this.keys = new Set(this.events.map(keyOf));
  }

  /** The tool's own events, and those of the dispatcher that may have a say in them. */
  armFor(
    plain: Arm,
    isCommon: (event: Event) => boolean,
    lookups: readonly Span[],
  ): Summary | undefined {
    const { whole } = this;
    const events = this.events.filter(({ span }) => !lookups.some((one) => contains(one, span)));
    const listed = new Set(
      callsIn(plain.summary)
        .filter((call) => !asksPerson(call))
        .map(({ span }) => spanKey(span)),
    );
    const own = events.filter(
      (event) =>
        ['call', 'write', 'return'].includes(event.kind) &&
        (!isCommon(event) || (event.kind === 'call' && listed.has(spanKey(event.span)))),
    );
    const last = own.findLast((event) => event.kind !== 'call' || !asksPerson(event.call));
    if (!last) return undefined;
    const used = new Set(
      sourcesOf(
        computed(last.span, ...own.flatMap((event) => [...event.moment.guards, valueOf(event)])),
      ),
    );
    const returns = returnsAmong(own);
    const end = events.indexOf(last);
    const perCall = loopsAround(own.filter(({ kind }) => kind !== 'return'))?.[
      loopsOf(this.request ?? last).length
    ];
    const matters = (event: Event, index: number): boolean => {
      if (event.kind === 'return') return returns.includes(event);
      if (event.kind === 'write')
        return (
          own.includes(event) ||
          (loopsOf(event).includes(perCall ?? '') && isReadIn(used, event.target))
        );
      if (event.kind !== 'call') return event.kind === 'throw' && !isCommon(event);
      const { call } = event;
      const isGivenCall =
        loopsOf(event).includes(perCall ?? '') &&
        valuesIn(call).some((value) => this.isOfReply(value));
      const mayStop =
        isUnrecognised(call) && (isGivenCall || dependsOn(call, (part) => part === this.given));
      const isInert = !changesState(classifyCall(call)?.effect ?? 'read');
      return (
        own.includes(event) ||
        (index < end && (asksPerson(call) || mayStop || (isInert && used.has(call))))
      );
    };
    const kept = events.filter(matters);
    if (returns.length === 0) kept.push(endOf(own, last));
    const guardsOf = this.guardsFor(kept);
    const results = kept.filter(({ kind }) => kind === 'return').map(valueOf);
    const moved = (one: { moment: Moment }): Moment => ({
      ...one.moment,
      guards: guardsOf(one.moment.guards),
    });
    return {
      ...whole,
      events: kept.map((event) => ({ ...event, moment: moved(event) })),
      result: computed(last.span, ...results),
      tests: whole.tests?.filter((test) => !this.isOfReply(test)),
      wrappers: whole.wrappers?.flatMap((wrapping) => {
        const later = new Set(whole.events.slice(wrapping.index));
        const index = kept.findIndex((event) => later.has(event) || event.kind === 'return');
        return [{ ...wrapping, moment: moved(wrapping), index }];
      }),
    };
  }

  private readonly isReply = ({ kind, span }: Value): boolean =>
    kind === 'unknown' &&
    this.request !== undefined &&
    spanKey(span) === spanKey(this.request.span);

  private isOfReply(test: Value): boolean {
    return dependsOn(test, this.isReply);
  }

  /** What held when the model was asked, and tests of its reply's shape, keep no call from running. */
  private guardsFor(kept: readonly Event[]): (guards: readonly Value[]) => Value[] {
    const before = new Set(this.request?.moment.guards);
    const calls = new Set(kept.map(valueOf));
    const decides = (part: Value): boolean =>
      part === this.given ||
      part.kind === 'state' ||
      part.kind === 'parameter' ||
      (part.kind === 'call' && calls.has(part));
    const own = (guards: readonly Value[]): Value[] =>
      conjunctsOf(guards.filter((guard) => !before.has(guard)));
    const ofReply = kept
      .flatMap(({ moment }) => own(moment.guards))
      .filter((test) => this.isOfReply(test));
    // A test that mixes the two is understood only beside the others.
    const isMixed = ofReply.some((test) => dependsOn(test, decides));
    return (guards) => own(guards).filter((test) => isMixed || !this.isOfReply(test));
  }
}

function valueOf(event: Event): Value {
  return event.kind === 'call' ? event.call : event.value;
}

function optionsOfRequest(request: Event | undefined): Set<Value> {
  const given = request?.kind === 'call' ? valuesIn(request.call) : [];
  return new Set(given.flatMap((value) => (value.kind === 'record' ? partsOf(value) : [value])));
}

/** Whether it only adds to the history that the model is sent. */
function addsTo(sent: ReadonlySet<Value>, event: Event): boolean {
  const call =
    event.kind === 'call' && /^(append|extend|push)$/.test(methodOf(event.call) ?? '')
      ? event.call
      : undefined;
  const entry =
    event.kind === 'write' && event.target.kind === 'member' && event.target.name === undefined
      ? event.target
      : undefined;
  const list = call ? receiverOf(call) : entry?.of;
  return list !== undefined && isReadIn(sent, list);
}

/** The tool's result is what the last of its outermost functions returns. */
function returnsAmong(own: readonly Event[]): Event[] {
  const returns = own.filter(({ kind, moment }) => kind === 'return' && moment.helpers.length > 0);
  const helper = returns.at(-1)?.moment.helpers.at(-1);
  const isLast = own
    .slice(own.findLastIndex((event) => returns.includes(event)) + 1)
    .every(
      (event) =>
        event.kind === 'call' && !isUnrecognised(event.call) && !classifyCall(event.call)?.effect,
    );
  return isLast ? returns.filter(({ moment }) => moment.helpers.at(-1) === helper) : [];
}

/** Code that is written out in the dispatcher ends wherever it began. */
function endOf(own: readonly Event[], { span, moment }: Event): Event {
  const deeds = own.filter((event) => event.kind !== 'call' || !asksPerson(event.call));
  const guards = moment.guards.filter((guard) =>
    deeds.every((event) => event.moment.guards.includes(guard)),
  );
  return { kind: 'return', span, value: computed(span), moment: { ...moment, guards } };
}

function isReadIn(used: ReadonlySet<Value>, target: Value): boolean {
  const { root, path } = pathOf(target);
  return [...used].some((value) => {
    const read = pathOf(value);
    return root.kind === 'state' && read.root.kind === 'state'
      ? root.cell.holder === read.root.cell.holder && root.cell.key === read.root.cell.key
      : root === read.root && path[0] === read.path[0];
  });
}

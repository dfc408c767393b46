// What state holds before any call has changed it, and how long it lasts.
import { isModuleLevel } from '../code/evaluate/cells.js';
import { isConcrete } from '../code/evaluate/operators.js';
import type { Scope } from '../code/evaluate/scope.js';
import { cellOf } from '../code/evaluate/state.js';
import { surveyOf } from '../code/evaluate/survey.js';
import { dependsOn, sourcesOf } from '../code/flow.js';
import { anyOfValues, computed, memberValue } from '../code/make.js';
import { argumentOf, jsonOf, optionsOf, presentOptionsOf, slotOf } from '../code/read.js';
import type { Summary } from '../code/trace.js';
import type { Value } from '../code/value.js';
import { isFromRequest } from '../libraries/surroundings.js';
import type { Lifetime } from '../model/behaviour.js';
import { literal } from '../model/expression.js';
import type { Doubt, Formula } from '../model/formula.js';
import type { Span } from '../model/span.js';
import { serialOf } from '../util/serials.js';
import { holds, related } from './comparisons.js';
import { isContext, isScoped, nameOfPlace, type Place } from './places.js';
import type { Reading } from './reading.js';
import { ABSENT, only, type Cases, type Term, type Test } from './terms.js';

function unseenFirst(place: Place, span: Span): Doubt {
  return {
    kind: 'unseen',
    span: place.outside?.span ?? span,
    reason: `\`${nameOfPlace(place)}\` is passed in, and what it holds at first is not known`,
    help: `make it where the run starts, with \`${nameOfPlace(place)}\` unset`,
  };
}

/** Follows a path into what a module or a handler made. */
function descend(
  reading: Reading,
  place: Place,
  value: Value | undefined,
  depth: number,
  span: Span,
): Cases {
  const { values, program, setting } = reading;
  const { mutations } = program.code;
  const segment = place.path[depth];
  if (!value) return only(ABSENT);
  const isCollection = value.kind === 'record' || value.kind === 'list';
  const whole = (isCollection ? mutations.firstOf(cellOf(value)) : undefined) ?? value;
  if (!segment) return values.of(whole);
  if (value.kind === 'union') {
    const options = value.options.map(
      (option) =>
        [values.all(option.when), descend(reading, place, option.value, depth, span)] as const,
    );
    return options.reduceRight<Cases>(
      (rest, [when, cases]) => (rest.length === 0 ? cases : reading.choose(when, cases, rest)),
      [],
    );
  }
  if (!isCollection)
    return place.path
      .slice(depth)
      .reduce(
        (cases, next) => reading.expand(cases, (term) => values.member(term, next, span)),
        values.of(value),
      );

  const next = (inner: Value | undefined): Cases => descend(reading, place, inner, depth + 1, span);
  const fallback = value.kind === 'record' ? value.fallback : undefined;
  if (segment.name !== undefined && value.kind === 'record') {
    const field = mutations.firstOf(cellOf(value, segment.name));
    // A field that is declared and not given comes from a caller out of view.
    const isOpen =
      !field &&
      value.instanceOf?.node.members.some(({ name }) => name === segment.name) === true &&
      value.base !== undefined;
    return isOpen ? only(ABSENT) : next(field ?? fallback);
  }
  const slots =
    whole.kind === 'list' ? whole.items : whole.kind === 'record' ? [...whole.fields.values()] : [];
  if (segment.shape.includes('@') && value.kind === 'record' && slots.length === 0) {
    const run = setting.start?.call.within;
    const made = value.rest
      .flatMap((slot) => optionsOf(slot.value))
      .find((one) => one.kind === 'record' && run && program.code.madeIn(run, one.fields));
    return next(made ?? fallback);
  }
  const names =
    whole.kind === 'list'
      ? whole.items.map((item) => (item.spread ? undefined : jsonOf(item.value)))
      : whole.kind === 'record'
        ? [...whole.fields.keys()]
        : [];
  const isFilled = reading.state.isWritten(
    { ...place, path: place.path.slice(0, depth + 1) },
    false,
  );
  const isTable =
    slots.length === 0
      ? !isFilled && value.kind === 'record' && isModuleLevel(value.fields)
      : slots.some((slot) => slot.value.kind === 'record');
  if (isTable) return reading.records.entry(place, depth, span);
  const key = segment.whole;
  if (slots.length === 0) return next(fallback);
  if (!key || names.includes(undefined))
    return only(values.local(memberValue(value, segment.key ?? computed(span), span)));
  return slots.reduce<Cases>(
    (rest, slot, index) =>
      reading.choose(
        related(reading, key, '==', literal(names[index]), span),
        next(slot.value),
        rest,
      ),
    next(fallback),
  );
}

/** The value that the framework copies a part of the context from, and how far along the path that part lies. */
function seedOf(
  { setting, program }: Reading,
  place: Place,
): { value: Value; depth: number } | undefined {
  if (!isContext(place)) return undefined;
  const [field, key] = place.path;
  const copied = setting.start?.copied?.[field?.name ?? ''];
  const lacks = (one: Value): boolean =>
    one.kind === 'record' && one.rest.length === 0 && !slotOf(one, key?.name ?? '');
  if (copied && key && !presentOptionsOf(copied).every(lacks)) return { value: copied, depth: 1 };
  const defaults = program.contextWrites.filter(
    ({ isDefault, path }) => isDefault && path.every((name, at) => place.path[at]?.name === name),
  );
  const [first] = defaults;
  const values = defaults.map(({ value, span }) => value ?? computed(span));
  return first && { value: anyOfValues(values, first.span), depth: first.path.length };
}

/** What a place holds before any call. `value` is how the code reads it. */
export function firstOf(reading: Reading, place: Place, span: Span, value?: Value): Cases {
  const { first, outside, path } = place;
  // A part that no call changes is the application's to supply, unless its caller picks it.
  const seed = seedOf(reading, place);
  const part = path.slice(seed?.depth).reduce((whole, { name }) => {
    const slot = name === undefined ? undefined : slotOf(whole, name);
    return slot?.exact ?? slot?.value ?? whole;
  }, seed?.value);
  if (seed && part && (isFromRequest(part) || reading.state.isWritten(place)))
    return descend(reading, place, seed.value, seed.depth, span);
  if (first) {
    const [head] = path;
    const isVariable = first.owner?.kind !== 'record' && first.owner?.kind !== 'list';
    const root = isVariable
      ? reading.program.code.mutations.firstOf({ ...first, key: head?.name })
      : first.owner;
    return descend(reading, place, root, isVariable ? 1 : 0, span);
  }
  const rebuilt = path.reduce<Value | undefined>(
    (of, { name, key }) => of && { kind: 'member', of, name, key, span },
    outside,
  );
  const depth = path.findIndex(({ keys }) => keys.length > 0);
  if (depth >= 0 && (depth < path.length - 1 || !reading.state.isWritten(place)))
    return reading.records.entry(place, depth, span);
  const read = value ?? rebuilt;
  return only(read ? reading.sessions.termFor(read) : ABSENT);
}

/** With no run in view, a context starts as its class says. */
function declaredFirst(reading: Reading, { outside, path }: Place): Cases {
  const type = outside?.kind === 'parameter' ? outside.type() : undefined;
  const declared = (type ? sourcesOf(type) : []).flatMap(
    (part) => slotOf(part, path.at(-1)?.name ?? '')?.value ?? [],
  );
  const [value] = declared.map((one) =>
    one.kind === 'call' ? argumentOf(one, 0, 'default') : one,
  );
  return value && isConcrete(value) ? reading.values.of(value) : only(ABSENT);
}

export function firstHolds(reading: Reading, place: Place, test: Test, span: Span): Formula {
  const { formulas, state } = reading;
  if (test.kind === 'written') return false;
  const of = (cases: Cases): Formula =>
    reading.each(cases, (term) => {
      if (term.kind === 'stored') return firstHolds(reading, term.place, test, span);
      const isEntry = test.kind === 'present' && term.kind === 'symbol';
      return isEntry
        ? formulas.not(holds(reading, term, { kind: 'equals', value: null, strict: false }, span))
        : holds(reading, term, test, span);
    });
  if (!state.isWritten(place)) return of(firstOf(reading, place, span));
  if (isContext(place) && !seedOf(reading, place)) return of(declaredFirst(reading, place));
  const cases = firstOf(reading, place, span);
  const isPassedIn = (term: Term): boolean =>
    term.kind === 'symbol' && term.origin !== 'record' && term.origin !== 'request';
  const isInView = place.outside === undefined || isContext(place);
  if (isInView && !cases.some(([, term]) => isPassedIn(term))) return of(cases);
  if (
    cases.some(
      ([, term]) =>
        term.kind === 'symbol' && (term.origin === 'request' || term.origin === 'record'),
    )
  )
    return of(cases);
  const key = `first ${serialOf(place.root)} ${place.path.map(({ shape }) => shape).join('.')}`;
  const isSet = reading.atom(key, () => ({ span, doubt: unseenFirst(place, span) }));
  return formulas.choose(isSet, reading.free(span), of(only(ABSENT)));
}

/** Whether something that a module keeps leads to the object, as when a handler caches the agent that it builds. */
function isCached(reading: Reading, run: Summary, root: object): boolean {
  return isStored(
    reading,
    run,
    root,
    (target) => target.kind === 'state' && isModuleLevel(target.cell.holder),
  );
}

function isStored(
  { program }: Reading,
  run: Summary,
  root: object,
  isThere: (target: Value) => boolean,
): boolean {
  const kept = run.events.flatMap((event) =>
    event.kind === 'write' && isThere(event.target) ? [event] : [],
  );
  const reaches = (value: Value): boolean => {
    if (value.kind === 'record' || value.kind === 'list') return cellOf(value).holder === root;
    if (value.kind !== 'function') return false;
    for (
      let scope: Scope | undefined = value.scope;
      scope && program.code.madeIn(run, scope.variables);
      scope = scope.parent
    ) {
      const held = [...scope.variables].filter(([name]) =>
        surveyOf(value.node).mentioned.has(name),
      );
      if (
        scope.variables === root ||
        held.some(([, slot]) => slot.value.kind !== 'function' && reaches(slot.value))
      )
        return true;
    }
    return false;
  };
  return kept.some(({ value }) => dependsOn(value, reaches));
}

/** Whether the place lies in a collection that a conversation's own object starts out sharing, as with a class's attribute. */
function leadsIntoModule({ program }: Reading, { root, first, path }: Place): boolean {
  const [head] = path;
  const held =
    first && head?.name !== undefined
      ? program.code.mutations.firstOf({ ...first, key: head.name })
      : undefined;
  const isShared =
    (held?.kind === 'list' || held?.kind === 'record') && isModuleLevel(cellOf(held).holder);
  return (
    isShared &&
    program.written.of(root).some((written) => written.length > 1 && written[0] === head?.name)
  );
}

export function lifetimeOf(reading: Reading, place: Place): Lifetime {
  const { start, isOnlyConversation } = reading.setting;
  const name = nameOfPlace(place);
  const own = (...assumes: string[]): Lifetime => ({
    lifetime: 'conversation',
    assumes,
  });
  if (isScoped(place))
    return own(`the key under which ${name} is kept belongs to one conversation`);
  const names = place.path.map((segment) => segment.name ?? '*');
  if (isContext(place) && reading.program.lasting.some((outlives) => outlives(names)))
    return { lifetime: 'process', assumes: [] };
  if (isContext(place) && seedOf(reading, place))
    return own(`each conversation has a context of its own`);
  if (isContext(place))
    return own(`each conversation has a context of its own, which starts with ${name} unset`);
  if (place.outside || isOnlyConversation) return own();
  const run = start?.call.within;
  if (
    isModuleLevel(place.root) ||
    leadsIntoModule(reading, place) ||
    (run && isCached(reading, run, place.root))
  )
    return { lifetime: 'process', assumes: [] };
  if (
    run &&
    isStored(
      reading,
      run,
      place.root,
      (target) => target.kind === 'member' && target.key !== undefined,
    )
  )
    return own(`the key under which ${name} is kept belongs to one conversation`);
  return run && reading.program.code.madeIn(run, place.root)
    ? { ...own(), madeBy: run.of && (run.of.name ?? 'the handler') }
    : own(`the object that holds ${name} serves one conversation`);
}

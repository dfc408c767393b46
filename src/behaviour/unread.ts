// What may be said of a value that comes out of code which is not followed.
import { isCode } from '../code/evaluate/state.js';
import { dependsOn, partsOf, pathOf, sourcesOf, usesArguments } from '../code/flow.js';
import { presentOptionsOf } from '../code/read.js';
import { CALLED_BACK, SETTLED_ELSEWHERE } from '../code/trace.js';
import type { CallValue, Value } from '../code/value.js';
import { callKeyOf } from '../libraries/index.js';
import { isSetting } from '../libraries/surroundings.js';
import type { Binary } from '../model/expression.js';
import type { Doubt } from '../model/formula.js';
import type { Gap, Span } from '../model/span.js';
import { getOrCreate } from '../util/maps.js';
import { isUnrecognised } from './effects.js';
import { entryReadBy, nameOfPlace, placeOf, type Place } from './places.js';
import type { Reading } from './reading.js';
import type { SymbolTerm } from './terms.js';

/** A call of the stages' own that is neither known nor a question. */
export function isUnread(reading: Reading, value: Value): boolean {
  return (
    value.kind === 'call' &&
    reading.calls.has(value) &&
    isUnrecognised(value) &&
    !reading.questions.asks(value) &&
    !reading.state.isOnCollection(value) &&
    !entryReadBy(reading, value)
  );
}

/** As the code writes it, without its arguments. */
export function nameOfCall({ program }: Reading, { span }: CallValue): string {
  return program
    .quote(span)
    .replace(/^(await |@)/, '')
    .replace(/\(.*/, '');
}

export function unreadGap(reading: Reading, call: CallValue, consequence: string): Gap {
  const entry = `calls: { '${callKeyOf(call)}': { effect: none } }`;
  return {
    span: call.span,
    reason: `\`${nameOfCall(reading, call)}\` cannot be read, and ${consequence}`,
    help: `say what it does in antecede.yaml: \`${entry}\`, or give its effect, or \`asks: true\` if it answers true only when a person said yes`,
  };
}

export function unreadGate(reading: Reading, call: CallValue): Doubt {
  return { kind: 'gate', ...unreadGap(reading, call, 'may hold the call back') };
}

export function unfollowedState(place: Place, span: Span): Doubt {
  return { kind: 'gate', span, reason: `this use of \`${nameOfPlace(place)}\` is not followed` };
}

const causes = new WeakMap<Reading, (value: Value) => boolean>();

/** Why a test of a value that is not followed may be a gate after all. */
export function doubtAbout(reading: Reading, value: Value): Doubt | undefined {
  const isCause = getOrCreate(
    causes,
    reading,
    () =>
      (source: Value): boolean =>
        doubtFrom(reading, source) !== undefined,
  );
  const isYes = (source: Value): boolean =>
    source.kind === 'call' && reading.questions.asks(source);
  const isCallback =
    value.kind === 'unknown' && value.reason === CALLED_BACK && value.from.every(isYes);
  if (!dependsOn(value, isCause) || isCallback || isYes(pathOf(value).root)) return undefined;
  // Only one way down is taken, since a value may be made of thousands.
  const way = new Set([value]);
  for (const part of way) {
    const doubt = doubtFrom(reading, part);
    if (doubt) return doubt;
    const next = partsOf(part).find((one) => !way.has(one) && dependsOn(one, isCause));
    if (next) way.add(next);
  }
  return sourcesOf(value, isCause)
    .map((source) => doubtFrom(reading, source))
    .find(Boolean);
}

function doubtFrom(reading: Reading, source: Value): Doubt | undefined {
  const { span } = source;
  if (source.kind === 'call' && isUnread(reading, source)) return unreadGate(reading, source);
  if (source.kind === 'call' && reading.questions.asks(source))
    return {
      kind: 'gate',
      span,
      reason: 'a person is asked here, and what becomes of the answer is not followed',
    };
  if (source.kind === 'unknown' && source.reason === SETTLED_ELSEWHERE)
    return {
      kind: 'gate',
      span,
      reason: 'a call waits here, and the code that answers it is out of view',
    };
  if (source.kind === 'unknown' && source.isUnfollowed)
    return { kind: 'gate', span, reason: source.reason };
  if (isSetting(source)) return settingDoubt(reading, source);
  const place =
    source.kind === 'state' && !presentOptionsOf(source.initial).some(isCode)
      ? placeOf(reading, source)
      : undefined;
  return place && reading.state.isWritten(place) ? unfollowedState(place, span) : undefined;
}

export function settingDoubt({ program }: Reading, { span }: Value): Doubt {
  return {
    kind: 'setting',
    span,
    reason: `that turns on \`${program.quote(span)}\`, and how it is set where the agent runs is not known`,
  };
}

/** Whether it is what a lookup or an unread call says of something that the model gave. */
export function isAnswerFromOutside(reading: Reading, { source, origin }: SymbolTerm): boolean {
  const root = source && pathOf(source).root;
  if (origin !== 'local' || root?.kind !== 'call' || !reading.calls.has(root)) return false;
  return !reading.questions.asks(root) && usesArguments(root, reading.roles);
}

/** What kind of check an equality is. */
export function checkKindOf(
  reading: Reading,
  symbols: readonly SymbolTerm[],
  { right }: Binary,
): 'match' | 'comparison' | undefined {
  const isModels = ({ origin, source }: SymbolTerm): boolean =>
    origin === 'argument' ||
    (origin === 'local' &&
      source !== undefined &&
      usesArguments(source, reading.roles) &&
      !dependsOn(source, reading.records.isFromOutside));
  const [own, others] = [symbols.filter(isModels), symbols.filter((term) => !isModels(term))];
  if (right.kind === 'literal' && (right.value ?? null) === null) return undefined;
  if (own.length === 0) return others.length > 0 ? 'comparison' : undefined;
  // A written secret has digits in it, and a written choice such as 'express' has none.
  const isSecret =
    right.kind === 'literal' && typeof right.value === 'string' && /\d/.test(right.value);
  return others.length > 0 || isSecret ? 'match' : undefined;
}

import { isModuleLevel } from '../code/evaluate/cells.js';
import { argumentPathOf } from '../code/flow.js';
import { receiverOf } from '../code/origin.js';
import type { CallValue, Slot, Value } from '../code/value.js';
import type { Flag } from '../model/behaviour.js';
import { keyOfExpression } from '../model/expression-key.js';
import { binary, literal, reference, type Expression } from '../model/expression.js';
import type { Formula } from '../model/formula.js';
import type { Span } from '../model/span.js';
import { MultiMap } from '../util/multi-map.js';
import { serialOf } from '../util/serials.js';
import { changesOf } from './changes.js';
import { related } from './comparisons.js';
import { firstHolds, firstOf, lifetimeOf } from './first-values.js';
import { keysOf, nameOfPlace, placeIn, roughly, type Place } from './places.js';
import type { Reading, Write } from './reading.js';
import { constant, isBefore, only, type Cases, type Test, type Time } from './terms.js';
import { unfollowedState } from './unread.js';

/** A counter is followed this many steps from the bound that the code tests. */
const MAX_DEPTH = 12;

/** Reads state that outlives a call: what it starts as, what earlier calls have made of it, and what this one has. */
export class State {
  readonly writes: Write[] = [];
  readonly flags = new Map<string, Flag>();
  /** When each flag is first tested. */
  readonly tested = new Map<Flag, Time>();
  /** The module-level objects whose state each atom turns on, though nothing in view changes them. */
  readonly unchanged = new Set<string>();
  /** How many writes lie between the test being read and one that the code makes. */
  depth = 0;

  private readonly bounds = new MultiMap<string, { bound: number; atom: Formula }>();

  constructor(private readonly reading: Reading) {}

  timeOf(value: Value): Time {
    return [this.reading.stage, ('at' in value ? value.at : undefined) ?? -Infinity];
  }

  readonly variesByCall = (value: Value): boolean => {
    if (argumentPathOf(value, this.reading.roles)) return true;
    const place =
      value.kind === 'state' || value.kind === 'member'
        ? placeIn(this.reading, value, roughly)
        : undefined;
    return place !== undefined && place.path.length > 0 && this.isWritten(place, false);
  };

  /** Whether some code writes to the place, to what holds it, or to something in it. */
  isWritten({ root, path }: Place, orInside = true): boolean {
    return this.reading.program.written
      .of(root)
      .some(
        (written) =>
          (orInside || written.length <= path.length) &&
          written.every(
            (name, index) =>
              index >= path.length || name === '*' || (path[index]?.name ?? name) === name,
          ),
      );
  }

  /** Whether a method call only changes a collection that is tested somewhere. */
  isOnCollection(call: CallValue): boolean {
    const receiver = receiverOf(call);
    const place = receiver && placeIn(this.reading, receiver, roughly);
    if (
      !place ||
      !this.reading.calls
        .get(call)
        ?.summary?.events.some((event) => event.kind === 'write' && event.call === call)
    )
      return false;
    const path = place.path.map(({ shape }) => shape).join('.');
    return this.reading.program.collections.of(place.root).includes(path);
  }

  read(place: Place, time: Time, span: Span, value?: Value): Cases {
    const last = place.path.at(-1)?.name;
    if ((last === 'length' || last === 'size') && this.isWritten(place)) {
      // All that is kept of a collection's size is whether it has anything.
      const isFilled = this.holds(
        { ...place, path: place.path.slice(0, -1) },
        { kind: 'truthy', byContents: true },
        time,
        span,
      );
      const doubt = unfollowedState(place, span);
      const some = this.reading.choose(
        this.reading.free(span, { ...doubt, kind: 'unseen' }),
        only(constant(Infinity)),
        only(constant(1)),
      );
      return this.reading.choose(isFilled, some, only(constant(0)));
    }
    if (this.isWritten(place)) return only({ kind: 'stored', place, time });
    this.noteUnchanged(place);
    return firstOf(this.reading, place, span, value);
  }

  /** The condition that a test holds of a place at a moment of the call. */
  holds(place: Place, test: Test, time: Time, span: Span): Formula {
    const { reading } = this;
    const { formulas } = reading;
    const first = firstHolds(reading, place, test, span);
    this.noteUnchanged(place);
    if (!this.isWritten(place)) return first;
    if (this.depth > MAX_DEPTH) return reading.free(span, unfollowedState(place, span));
    const keys = [...keysOf(place), ...(test.kind === 'is' ? [test.other] : [])];
    let now = this.flagged(place, test, keys, time, span);
    // An entry is not known to lose an old value when it is replaced, so it must at least be there.
    if (test.kind === 'is' && keys.length > 1)
      now = formulas.and(now, this.holds(place, { kind: 'present' }, time, span));
    if (first !== false)
      now = formulas.choose(
        this.flagged(place, { kind: 'written' }, keysOf(place), time, span),
        now,
        first,
      );
    reading.records.noteEntry(place, test, now, span);
    for (const write of this.writes) {
      if (write.place.root !== place.root || !isBefore(write.time, time)) continue;
      if (write.isAfterwards && write.time[0] !== time[0]) continue;
      for (const change of changesOf(reading, write, place, test)) {
        const same = change.keys.map((key, index) =>
          related(reading, key, '==', keys[index] ?? key, span),
        );
        now = formulas.choose(formulas.and(change.when, ...same), change.value, now);
      }
    }
    return now;
  }

  /** The condition that a test holds of a place before any call. */
  startsSo(place: Place, test: Test, span: Span): Formula {
    return firstHolds(this.reading, place, test, span);
  }

  /** The atom that a flag is set as the call starts. */
  atomOf(flag: Flag, keys: readonly Expression[], span: Span, shown?: Expression): Formula {
    const test: Expression = { kind: 'fact', name: flag.id, keys };
    this.flags.set(flag.id, flag);
    return this.reading.atom(keyOfExpression(test), () => ({ span, test, shown }));
  }

  flagOf(place: Place, test: Test): Flag {
    return this.reading.program.flags.ofTest(place, test, this.depth, () =>
      lifetimeOf(this.reading, place),
    );
  }

  private flagged(
    place: Place,
    test: Test,
    keys: readonly Expression[],
    time: Time,
    span: Span,
  ): Formula {
    const flag = this.flagOf(place, test);
    if (!this.tested.has(flag) && this.depth === 0) this.tested.set(flag, time);
    const atom = this.atomOf(flag, keys, span, shownTest(place, test));
    if (test.kind === 'compare') this.order(place, test, keys, atom);
    return atom;
  }

  /** A number that has passed one bound has passed the nearer ones, which keeps a counter's cases few. */
  private order(
    place: Place,
    test: Test & { kind: 'compare' },
    keys: readonly Expression[],
    atom: Formula,
  ): void {
    const { formulas } = this.reading;

    const key = [
      serialOf(place.root),
      ...place.path.map(({ shape }) => shape),
      test.operator,
      ...keys.map(keyOfExpression),
    ].join();
    const others = this.bounds.of(key);
    if (others.some((other) => other.atom === atom)) return;
    const follows = (one: Formula, other: Formula): void => {
      this.reading.assume(formulas.or(formulas.not(one), other));
    };
    for (const other of others) {
      if (other.bound < test.bound === test.operator.startsWith('>')) follows(atom, other.atom);
      else follows(other.atom, atom);
    }
    this.bounds.add(key, { bound: test.bound, atom });
  }

  /** Other files can reach what a module holds. */
  private noteUnchanged({ root, first }: Place): void {
    const [slot] = root instanceof Map ? (root as Map<string, Slot>).values() : [];
    const file = (first?.owner ?? slot)?.span.file;
    if (file !== undefined && isModuleLevel(root)) this.unchanged.add(file);
  }
}

/** The test as a condition on `$state`. */
function shownTest(place: Place, test: Test): Expression | undefined {
  const state = reference('state', nameOfPlace(place));
  const [key] = keysOf(place);
  if (test.kind === 'written') return undefined;
  if (key) {
    const isMembership =
      place.path.at(-1)?.name === undefined && (test.kind === 'present' || test.kind === 'truthy');
    return isMembership ? binary(state, 'includes', key) : undefined;
  }
  if (test.kind === 'truthy') return state;
  if (test.kind === 'present') return binary(state, '!=', literal(null));
  if (test.kind === 'compare') return binary(state, test.operator, literal(test.bound));
  return binary(state, '==', test.kind === 'is' ? test.other : literal(test.value ?? null));
}

// The evidence domain: which facts hold, and of what.
import type { Expiry } from '../../model/contract.js';
import { flatMap } from '../../util/flat-map.js';
import {
  conjunction,
  constant,
  Holder,
  operation,
  overlaps,
  substitute,
  factReadIn,
  TRUE,
  type Term,
  type Variable,
} from '../logic/terms.js';
import { ANY_APPROVAL, type BoundFact, type Gain } from '../system/graph.js';
import type { Context } from './context.js';
import type { Held, World } from './state.js';

/** No slice follows it, so a condition on it may go either way. */
export const UNKNOWN_VALUE = new Holder('unknown').at([]);

interface Lookup {
  readonly world: World;
  readonly held?: Held;
}

/** Where a fact is asked about: in which scope and, for an approval, by a call that uses which values. */
interface Asker {
  readonly scope: number;
  readonly inputs: readonly Variable[];
}

export function withoutFacts(world: World, isGone: (held: Held) => boolean): World {
  return world.facts.some(isGone)
    ? { ...world, facts: world.facts.filter((held) => !isGone(held)) }
    : world;
}

function sameEntity(held: Held, keys: readonly Term[]): Term {
  return conjunction(
    flatMap(keys, (key, index) => {
      const other = held.keys[index];
      return other ? [operation(key, '==', other)] : [];
    }),
  );
}

function hasKeys(held: Held, keys: readonly Term[]): boolean {
  return (
    held.keys.length === keys.length &&
    keys.every((key, index) => key.key === held.keys[index]?.key)
  );
}

/** Splits a world into the cases in which the fact holds, and those in which it does not. */
export function lookUp(context: Context, world: World, fact: BoundFact, asker: Asker): Lookup[] {
  const candidates = world.facts.filter(
    ({ name, scope, keys, rewritten }) =>
      name === fact.name &&
      scope === asker.scope &&
      keys.length === fact.keys.length &&
      !rewritten?.some((variable) => asker.inputs.some((input) => overlaps(input, variable))),
  );
  const same = candidates.find((held) => hasKeys(held, fact.keys));
  if (same) return [{ world, held: same }];
  const found: Lookup[] = [];
  let rest = [world];
  for (const held of candidates) {
    const match = sameEntity(held, fact.keys);
    if (held.keys.includes(undefined)) {
      found.push(...flatMap(rest, (current) => identify(context, current, held, fact)));
      continue;
    }
    found.push(
      ...flatMap(rest, (current) => context.assume(current, match)).map((current) => ({
        world: current,
        held,
      })),
    );
    rest = flatMap(rest, (current) => context.assume(current, match, false));
  }
  return [...found, ...rest.map((current) => ({ world: current }))];
}

/** The case in which the keys asked about are those of an entity that had lost its name. */
function identify(context: Context, world: World, nameless: Held, fact: BoundFact): Lookup[] {
  const unnamed = fact.keys.filter((_, index) => nameless.keys[index] === undefined);
  const notFollowed = flatMap(unnamed, (key) =>
    context.slice.entities.map((entity) => operation(key, '!=', entity)),
  );
  const held = { ...nameless, keys: fact.keys };
  return context
    .assume(world, conjunction([sameEntity(nameless, fact.keys), ...notFollowed]))
    .map((current) => ({
      world: context.decide(
        { ...current, facts: [...current.facts, held] },
        { kind: 'earlier', fact },
      ),
      held,
    }));
}

/** Removes the fact for whatever may be the same entity, in one scope or in all. */
export function lose(context: Context, world: World, fact: BoundFact, scope?: number): World[] {
  if (fact.name === ANY_APPROVAL)
    return [withoutFacts(world, ({ name }) => name.startsWith(ANY_APPROVAL))];
  let worlds = [world];
  for (const held of world.facts) {
    if (held.name !== fact.name || held.lasting || (scope ?? held.scope) !== held.scope) continue;
    const unkeyed = held.keys.length === 0 || fact.keys.length === 0;
    if (!unkeyed && (held.keys.length !== fact.keys.length || held.keys.includes(undefined)))
      continue;
    const match = sameEntity(held, fact.keys);
    worlds = flatMap(worlds, (current) => {
      const lost = context
        .assume(current, match)
        .map((same) => withoutFacts(same, (other) => other === held));
      if (context.joining && lost.length > 0)
        return [withoutFacts(current, (other) => other === held)];
      return [...lost, ...context.assume(current, match, false)];
    });
  }
  return worlds;
}

export function gain(
  context: Context,
  world: World,
  { fact, value, expiry }: Omit<Gain, 'when'>,
  scope: number,
): World[] {
  const held: Held = {
    ...fact,
    scope,
    expiry,
    value: context.slice.values.has(fact.name) ? value : undefined,
  };
  const differs = (other: Held): boolean =>
    other.name === fact.name && (other.expiry ?? other.value) !== undefined;
  const replaces = differs(held) || world.facts.some(differs);
  const isSame = (other: Held): boolean =>
    other.name === fact.name &&
    other.scope === scope &&
    !other.lasting &&
    hasKeys(other, fact.keys);
  if (!replaces && world.facts.some((other) => isSame(other) && !other.rewritten)) return [world];
  const cleared = replaces ? lose(context, world, fact, scope) : [withoutFacts(world, isSame)];
  const isSpent = expiry !== undefined && expiry.unit !== 'time' && expiry.count <= 0;
  return isSpent
    ? cleared
    : cleared.map((current) => ({ ...current, facts: [...current.facts, held] }));
}

export function age(world: World, unit: Exclude<Expiry['unit'], 'time'>): World {
  if (!world.facts.some(({ expiry }) => expiry?.unit === unit)) return world;
  const facts = flatMap(world.facts, (held): Held[] => {
    if (held.expiry?.unit !== unit) return [held];
    const count = held.expiry.count - 1;
    return count > 0 ? [{ ...held, expiry: { unit, count } }] : [];
  });
  return { ...world, facts };
}

/** A fact that expires with time may have lapsed whenever it is looked at. */
export function lapse(context: Context, world: World): World[] {
  let worlds = [world];
  if (!world.facts.some(({ expiry }) => expiry?.unit === 'time')) return worlds;
  for (const name of new Set(
    flatMap(world.facts, (held) => (held.expiry?.unit === 'time' ? [held.name] : [])),
  )) {
    const isTimed = (held: Held): boolean => held.name === name && held.expiry?.unit === 'time';
    worlds = flatMap(worlds, (current) => [
      current,
      context.decide(withoutFacts(current, isTimed), { kind: 'lapse', name }),
    ]);
  }
  return worlds;
}

/** The ways in which any condition can come out as wanted, reading facts' values as they are held. */
export function test(
  context: Context,
  world: World,
  condition: Term,
  wanted: boolean,
  scope: number,
): World[] {
  if (condition.kind === 'constant') return Boolean(condition.value) === wanted ? [world] : [];
  const read = factReadIn(condition);
  if (read === undefined) return context.assume(world, condition, wanted);
  const given = (current: World, value: Term): World[] =>
    test(
      context,
      current,
      substitute(condition, (part) => (part.key === read.key ? value : undefined)),
      wanted,
      scope,
    );
  if (!context.slice.values.has(read.name)) return given(world, UNKNOWN_VALUE);
  return flatMap(
    lookUp(context, world, { name: read.name, keys: read.operands }, { scope, inputs: [] }),
    ({ world: current, held }) => given(current, held ? (held.value ?? TRUE) : constant(undefined)),
  );
}

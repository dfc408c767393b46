// Dropping what can no longer matter is what lets different paths arrive at the same state.
import { flatMap } from '../../util/flat-map.js';
import { isOrdering } from '../logic/atoms.js';
import { aliasOf, atomsAround, replaceVariable } from '../logic/knowledge.js';
import { landmarksOf } from '../logic/shapes.js';
import { operation, substitute, type Term, type Variable } from '../logic/terms.js';
import type { Context } from './context.js';
import { UNKNOWN_VALUE } from './evidence.js';
import { ENTITY, type Slice } from './slice.js';
import type { Held, State, World } from './state.js';

function mentions(term: Term | undefined, variable: Variable): boolean {
  return term?.variables.includes(variable) ?? false;
}

/** Says of `replacement` all that was said of the variable. */
export function rename(world: World, variable: Variable, replacement: Term): World {
  const renamed = (term: Term | undefined): Term | undefined =>
    term && mentions(term, variable)
      ? substitute(term, (part) => (part === variable ? replacement : undefined))
      : term;
  return {
    ...world,
    knowledge: replaceVariable(world.knowledge, variable, replacement),
    facts: world.facts.map((held) =>
      held.keys.length > 0 || held.value
        ? { ...held, keys: held.keys.map(renamed), value: renamed(held.value) }
        : held,
    ),
  };
}

/** Removes a variable. What was known of it passes to anything known to be equal. */
export function forget(context: Context, world: World, variable: Variable): World[] {
  const alias = aliasOf(world.knowledge, variable);
  if (alias) return [rename(world, variable, alias)];
  const key = flatMap(world.facts, ({ keys }) => keys).find((term) => mentions(term, variable));
  if (key)
    return flatMap(loseName(context, world, key), (current) => forget(context, current, variable));
  const facts = world.facts.map((held) =>
    mentions(held.value, variable) ? { ...held, value: UNKNOWN_VALUE } : held,
  );
  return [{ ...world, facts, knowledge: replaceVariable(world.knowledge, variable) }];
}

/** Facts keyed by the term are now about the followed entity, or about one that has no name. */
function loseName(context: Context, world: World, key: Term): World[] {
  const rekeyed = (current: World, replacement: Term | undefined): World => ({
    ...current,
    facts: current.facts
      .map((held): Held => ({
        ...held,
        keys: held.keys.map((term) => (term?.key === key.key ? replacement : term)),
      }))
      .filter(({ name, keys }) => !keys.includes(undefined) || context.slice.deciding.has(name)),
  });
  const named: World[] = [];
  let rest = [world];
  for (const entity of context.slice.entities) {
    const same = operation(key, '==', entity);
    named.push(
      ...flatMap(rest, (current) => context.assume(current, same)).map((current) =>
        rekeyed(current, entity),
      ),
    );
    rest = flatMap(rest, (current) => context.assume(current, same, false));
  }
  return [...named, ...rest.map((current) => rekeyed(current, undefined))];
}

/** It mentions no variable and no constant. */
function isBare({ knowledge, facts, carriers }: State): boolean {
  return knowledge.length + carriers.length === 0 && facts.every(({ keys }) => keys.length === 0);
}

/** The variables and constants in a state that stop mattering once nothing ahead mentions them. */
export function perishablesOf(slice: Slice, { knowledge, facts, carriers }: State): Term[] {
  const keys = flatMap(facts, (held) => held.keys).filter((key) => key !== undefined);
  const terms = [
    ...knowledge.map(({ term }) => term),
    ...keys,
    ...carriers.filter((carrier) => carrier !== undefined),
  ];
  const variables = flatMap(terms, (term) => term.variables).filter(
    ({ holder }) => holder !== ENTITY,
  );
  const constants = slice.precision.entity
    ? []
    : [...keys, ...flatMap(knowledge, ruledOutForEntity)];
  return [...new Set(variables), ...constants.filter(({ kind }) => kind === 'constant')];
}

function ruledOutForEntity({ term, holds }: State['knowledge'][number]): Term[] {
  const isAboutEntity =
    term.kind === 'binary' &&
    term.operator === '==' &&
    term.left.kind === 'variable' &&
    term.left.holder === ENTITY;
  return isAboutEntity && !holds ? [term.right] : [];
}

/** Forgets all that is dead. A world whose one labelled value is dead has nothing more to show. */
export function prune(context: Context, world: World, isLive: (term: Term) => boolean): World[] {
  if (isBare(world)) return [world];
  if (world.carriers.some((carrier) => carrier && !isLive(carrier))) return [];
  const dead = perishablesOf(context.slice, world).filter((term) => !isLive(term));
  let worlds = [world];
  for (const term of dead) {
    if (term.kind !== 'variable') continue;
    worlds = flatMap(worlds, (current) =>
      isStillNeeded(current, term, isLive) ? [current] : forget(context, current, term),
    );
  }
  return flatMap(worlds, (current) => forgetConstants(context, current, isLive));
}

function forgetConstants(context: Context, world: World, isLive: (term: Term) => boolean): World[] {
  let worlds = [world];
  for (const term of isBare(world) ? [] : perishablesOf(context.slice, world)) {
    if (term.kind !== 'constant' || isLive(term)) continue;
    const isOnlyRuledOut = (atom: World['knowledge'][number]): boolean =>
      ruledOutForEntity(atom)[0]?.key === term.key;
    worlds = flatMap(worlds, (current) => {
      if (
        current.knowledge.some((atom) => !isOnlyRuledOut(atom) && atom.term.key.includes(term.key))
      )
        return [current];
      const isKey = current.facts.some(({ keys }) => keys.some((key) => key?.key === term.key));
      return (isKey ? loseName(context, current, term) : [current]).map((unnamed) => ({
        ...unnamed,
        knowledge: unnamed.knowledge.filter((atom) => !isOnlyRuledOut(atom)),
      }));
    });
  }
  return worlds;
}

/** A dead variable stays while it is a fact's value, or passes a bound on to a live one: `amount <= total <= 100`. */
function isStillNeeded(
  { knowledge, facts }: World,
  variable: Variable,
  isLive: (term: Term) => boolean,
): boolean {
  if (aliasOf(knowledge, variable)) return false;
  if (facts.some(({ value }) => mentions(value, variable))) return true;
  const bounds = knowledge.filter(
    ({ term }) =>
      mentions(term, variable) &&
      (isOrdering(term) || (term.kind === 'fits' && landmarksOf(term.shape).length > 0)),
  );
  const linked = flatMap(atomsAround(bounds, [variable]), ({ term }) => term.variables);
  return bounds.length > 1 && linked.some((other) => other !== variable && isLive(other));
}

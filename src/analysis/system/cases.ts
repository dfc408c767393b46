// Splits a behaviour into the ways in which a call can go, each of which becomes an edge.
import type { Action, Behaviour, Flag, Update } from '../../model/behaviour.js';
import type { Contract, Establishment } from '../../model/contract.js';
import { keyOfExpression } from '../../model/expression-key.js';
import {
  derived,
  literal,
  mapExpression,
  operandsOf,
  partsOf,
  type Expression,
} from '../../model/expression.js';
import {
  atomsOf,
  expressionOf,
  type Formulas,
  type Atom,
  type Formula,
} from '../../model/formula.js';
import type { Outcome } from '../../model/obligation.js';
import { gapKey, type Gap } from '../../model/span.js';
import { hasItems } from '../../policy/items.js';
import { MultiMap } from '../../util/multi-map.js';

export interface Case {
  /** Of the call's arguments, the session, records and flags. */
  readonly when: Expression;
  /** `refused`: the tool does not run. `runs`: it may succeed or fail. */
  readonly outcome: Outcome | 'runs';
  readonly isApproved: boolean;
  readonly updates: readonly Pick<Update, 'flag' | 'keys' | 'value'>[];
  /** What it establishes, where that is read from the code. */
  readonly establishes?: readonly Establishment[];
  readonly doubt?: Gap;
  /** It has not yet marked what a second call tests. */
  readonly overlaps?: boolean;
}

/** What is asked of a call. */
export interface Interest {
  readonly contract: Contract;
  readonly isJudged: boolean;
  readonly flags: ReadonlySet<Flag>;
  /** The arguments that invariants count by or add up. */
  readonly counted: readonly Expression[];
}

interface Region extends Omit<Case, 'when' | 'doubt'> {
  readonly when: Formula;
}

const MAX_REGIONS = 128;
const MAX_TESTS = 40;

export class TooManyCases extends Error {}

export function casesOfCall(behaviour: Behaviour, interest: Interest): Case[] {
  const { formulas, given, actions } = behaviour;
  const updates = behaviour.updates.filter(({ flag }) => interest.flags.has(flag));
  const groups = MultiMap.groupBy(actions, ({ stores, targets, doubt }) =>
    interest.isJudged
      ? JSON.stringify([[...stores], targets.map(keyOfExpression), doubt && gapKey(doubt)])
      : '',
  );
  // A tool that nothing is demanded of has done its work once it has recorded a success.
  const marks = interest.isJudged
    ? false
    : formulas.and(
        behaviour.succeeds,
        formulas.or(...updates.filter(({ value }) => value).map(({ when }) => when)),
      );
  const runs = formulas.or(
    marks,
    ...actions.filter(({ doubt }) => !doubt || !interest.isJudged).map(({ when }) => when),
  );
  const cases = [...groups.values()].flatMap((group) => {
    const ways = [true, false].map((isApproved) =>
      formulas.or(
        !isApproved && marks,
        ...group.map(({ when, approved }) =>
          formulas.and(when, isApproved ? approved : formulas.not(approved)),
        ),
      ),
    );
    return ways.flatMap((way, index) => {
      const start: Region = {
        when: formulas.and(given, way),
        outcome: 'runs',
        isApproved: index === 0,
        updates: [],
      };
      const certain = formulas.without(way, ({ doubt }) => {
        if (doubt?.kind === 'unseen') return false;
        return interest.isJudged &&
          (doubt?.kind === 'gate' || (doubt?.kind === 'setting' && ways[0] !== false))
          ? 'every'
          : undefined;
      });
      const regions =
        updates.length > 0
          ? byOutcome(behaviour, interest, split(behaviour, start, updates, interest))
          : [start];
      return regions.flatMap((region) =>
        written(behaviour, interest, region, { action: group[0], way, certain }),
      );
    });
  });
  const refused: Region = {
    when: formulas.and(given, formulas.not(runs)),
    outcome: 'refused',
    isApproved: false,
    updates: [],
  };

  const refusals = split(behaviour, refused, updates, interest).filter(
    (region) => region.updates.length > 0,
  );
  return [
    ...cases,
    ...refusals.flatMap((region) =>
      written(behaviour, interest, region, { way: true, certain: true }),
    ),
  ];
}

function divide(
  { formulas }: Behaviour,
  regions: readonly Region[],
  test: Formula,
  change: (region: Region) => Partial<Region>,
): Region[] {
  const parts = regions
    .flatMap((region) => [
      { ...region, ...change(region), when: formulas.and(region.when, test) },
      { ...region, when: formulas.and(region.when, formulas.not(test)) },
    ])
    .filter(({ when }) => when !== false);
  if (parts.length > MAX_REGIONS) throw new TooManyCases();
  return parts;
}

function split(
  behaviour: Behaviour,
  whole: Region,
  updates: readonly Update[],
  { isJudged }: Interest,
): Region[] {
  const regions = updates.reduce(
    (parts, update) =>
      divide(behaviour, parts, update.when, (region) => ({ updates: [...region.updates, update] })),
    [whole],
  );
  const isLate = (update: Region['updates'][number]): boolean =>
    updates.some((one) => one === update && one.isLate);
  const overlapping = regions.filter(
    (region) => isJudged && region.outcome === 'runs' && region.updates.some(isLate),
  );
  return [
    ...regions,
    ...overlapping.map((region) => ({
      ...region,
      overlaps: true,
      updates: region.updates.filter((update) => !isLate(update)),
    })),
  ];
}

function byOutcome(
  behaviour: Behaviour,
  { contract }: Interest,
  regions: readonly Region[],
): Region[] {
  const failed = regions.map((region): Region => ({
    ...region,
    outcome: 'failed',
    establishes: [],
  }));
  return contract.establishes.reduce(
    (parts, establishment) => {
      const { when = behaviour.succeeds, keys = establishment.fact.keys } =
        behaviour.establishes.get(establishment) ?? {};
      const given = { ...establishment, when: undefined, fact: { ...establishment.fact, keys } };
      return divide(behaviour, parts, when, ({ establishes = [] }) => ({
        outcome: 'ok',
        establishes: [...establishes, given],
      }));
    },
    divide(behaviour, failed, behaviour.succeeds, () => ({ outcome: 'ok' })),
  );
}

interface Way {
  readonly action?: Action;
  readonly way: Formula;
  /** The part of the way that no unread code has a say in. */
  readonly certain: Formula;
}

/** The region as a case, and as a second one in doubt if unread code lets more through. */
function written(
  behaviour: Behaviour,
  interest: Interest,
  region: Region,
  { action, way, certain }: Way,
): Case[] {
  const { formulas } = behaviour;
  const bind = binderFor(action, interest);
  const kept = connected(region, interest, bind);
  const whole = formulas.project(region.when, kept);
  const seen = formulas.without(region.when, ({ doubt }) =>
    doubt?.kind === 'unseen' ? false : undefined,
  );
  const sure = formulas.project(formulas.and(seen, certain), kept);
  const cause = sure === whole ? undefined : causeOf(formulas, way, region.when);
  const own = interest.isJudged ? action?.doubt : undefined;
  const write = (when: Formula, doubt?: Gap): Case[] => {
    const testOf = ({ test }: Atom): Expression => bind(test ?? derived());
    const full = expressionOf(when, testOf, MAX_TESTS);
    const gap = action && {
      span: action.span,
      reason: 'the conditions before this are too intricate to follow',
    };
    const coarse =
      full ??
      expressionOf(
        formulas.project(when, ({ test }) => test?.kind === 'fact'),
        testOf,
        MAX_TESTS,
      ) ??
      literal(true);
    const updates = region.updates.map(({ flag, keys, value }) => ({
      flag,
      keys: keys.map(bind),
      value,
    }));
    return when === false
      ? []
      : [{ ...region, when: coarse, updates, doubt: own ?? doubt ?? (full ? undefined : gap) }];
  };
  return [...write(sure), ...(sure === whole ? [] : write(whole, cause))];
}

/** The doubt to name: one that can by itself stop the call, if there is one. */
function causeOf(formulas: Formulas, way: Formula, when: Formula): Gap | undefined {
  const doubtful = atomsOf(way, when).filter(({ doubt }) => doubt);
  const stops = (atom: Atom): boolean =>
    formulas.without(when, (one) => (one === atom ? 'every' : undefined)) === false;
  const firm = doubtful.filter(({ doubt }) => doubt?.kind !== 'setting');
  return (firm.find(stops) ?? firm[0] ?? doubtful[0])?.doubt;
}

function leavesOf(expression: Expression): string[] {
  if (
    expression.kind === 'record' ||
    expression.kind === 'reference' ||
    expression.kind === 'derived'
  )
    return [keyOfExpression(expression)];
  return operandsOf(expression).flatMap(leavesOf);
}

function demandsIn({ requires, where }: Contract): Expression[] {
  return [
    ...requires.flatMap(({ fact, when, definition }) =>
      [...fact.keys, when ?? [], definition ?? []].flat(),
    ),
    ...where.map(({ value }) => value),
  ];
}

/** Keeps the flags, and the tests that share a value with them or with what the policy asks. The rest may go either way. */
function connected(
  { when, updates, establishes = [] }: Region,
  { contract, flags, counted }: Interest,
  bind: Bind,
): (atom: Atom) => boolean {
  const ids = new Set([...flags].map(({ id }) => id));
  const atoms = atomsOf(when).filter(
    ({ test }) => test && (test.kind !== 'fact' || ids.has(test.name)),
  );
  const kept = new Set(atoms.filter(({ test }) => test?.kind === 'fact'));
  const asked = [
    ...demandsIn(contract),
    ...counted,
    ...contract.gates.flatMap((gate) =>
      gate.kind === 'approval' && !gate.restated ? (gate.when ?? []) : [],
    ),
    ...establishes.flatMap(({ fact }) => fact.keys),
  ];
  const isOfState = updates.length + kept.size > 0;
  const leavesIn = ({ test }: Atom): string[] => (test ? leavesOf(bind(test)) : []);
  const leaves = new Set([
    ...asked.flatMap(leavesOf),
    ...updates.flatMap(({ keys }) => keys.flatMap(leavesOf)),
    ...[...kept].flatMap(leavesIn),
  ]);
  // A match of a key with something of the call's own can always be had, and would only burden the search.
  const isIdle = (atom: Atom): boolean =>
    leavesIn(atom).some((leaf) => leaf.startsWith('#') && !leaves.has(leaf));
  for (let size = -1; size < kept.size;) {
    size = kept.size;
    for (const atom of atoms) {
      const own = leavesIn(atom);
      const isOfSession = isOfState && own.every((leaf) => leaf.startsWith('$session'));
      if (isIdle(atom) || (!isOfSession && !own.some((leaf) => leaves.has(leaf)))) continue;
      kept.add(atom);
      for (const leaf of own) leaves.add(leaf);
    }
  }
  return (atom) => kept.has(atom);
}

type Bind = (expression: Expression) => Expression;

/** Gives the action's own record the policy's spelling. A test of a key says nothing of the key if the action is on something else. */
function binderFor(action: Action | undefined, { contract }: Interest): Bind {
  const targets = action?.targets.map(keyOfExpression) ?? [];
  // A fact that names all that the action is on may be about more, such as an amount.
  const covers = (keys: readonly Expression[]): boolean =>
    targets.every((target) => keys.some((key) => keyOfExpression(key) === target));
  const keys = [
    ...contract.requires.flatMap(({ fact }) => (covers(fact.keys) ? [] : fact.keys)),
    ...demandsIn(contract)
      .flatMap(partsOf)
      .flatMap((part) => (part.kind === 'record' ? part.key : [])),
  ];
  const strays = new Map(
    keys
      .filter(
        (key) =>
          key.kind === 'reference' &&
          key.root === 'args' &&
          !hasItems(key) &&
          targets.length > 0 &&
          !targets.includes(keyOfExpression(key)),
      )
      .map((key) => [keyOfExpression(key), derived()]),
  );
  const rename = (part: Expression): Expression | undefined => {
    if (part.kind !== 'record')
      return part.kind === 'reference' ? strays.get(keyOfExpression(part)) : undefined;
    const key = keyOfExpression(part.key);
    const isOwn = action?.stores.get(key) === part.path[0] && !strays.has(key);
    return isOwn ? { ...part, path: part.path.slice(1) } : part;
  };
  return (expression) => mapExpression(expression, rename);
}

// Where a tool counts as having run.
import { dependsOn, sourcesOf, usesArguments } from '../code/flow.js';
import { conjunctsOf, negatedIn } from '../code/logic.js';
import { valuesIn } from '../code/make.js';
import { jsonOf } from '../code/read.js';
import type { CallValue, Value } from '../code/value.js';
import { classifyCall } from '../libraries/index.js';
import { queryOf, readingOf } from '../libraries/queries/index.js';
import type { Query } from '../libraries/query.js';
import type { Action } from '../model/behaviour.js';
import type { Contract } from '../model/contract.js';
import { isHighImpact } from '../model/effect.js';
import { keyOfExpression } from '../model/expression-key.js';
import { partsOf as expressionParts } from '../model/expression.js';
import { atomsOf, type Formula } from '../model/formula.js';
import { gapKey, spanKey, type Gap } from '../model/span.js';
import type { Binding } from '../model/tool.js';
import { uniqueBy } from '../util/lists.js';
import { MultiMap } from '../util/multi-map.js';
import { conditionsOf } from './demands.js';
import { effectsOf } from './effects.js';
import { isPlainFailure } from './outcomes.js';
import type { Reading, Write } from './reading.js';
import { conjunctsIn, type Selected } from './records.js';
import type { CallStep, ExitStep, Steps } from './steps.js';
import { openTargetsOf } from './targets.js';
import { isUnread, nameOfCall, unreadGap } from './unread.js';

interface Candidate extends Pick<Action, 'span' | 'when' | 'approved' | 'doubt'> {
  readonly step?: CallStep;
}

function candidateOf(step: CallStep, doubt?: Gap): Candidate {
  return { ...step, span: step.call.span, step, doubt };
}

/** The most severe of the effects that are not mild. All high-impact ones count alike. */
function severest({ stages }: Reading, { calls }: Steps): CallStep[] {
  const effects = new Map(
    stages.flatMap(({ summary, roles, hook }) =>
      summary ? [...effectsOf(summary, roles, hook !== undefined)] : [],
    ),
  );
  const rank = ({ call }: CallStep): number => {
    const { effect = 'read', mild = true } = effects.get(call) ?? {};
    return mild || effect === 'read' ? 0 : isHighImpact(effect) ? 2 : 1;
  };
  const own = calls.filter(({ stage }) => !stage.hook);
  const top = Math.max(1, ...own.map(rank));
  // What a hook does beside the tool counts only if it is high-impact.
  return calls.filter((step) => rank(step) >= (step.stage.hook ? 2 : top));
}

/** The first high-impact effect that a hook has of its own. */
export function hookEffectIn({ stages }: Reading): Binding['hookEffect'] {
  for (const { summary, roles, hook } of stages) {
    for (const [call, { effect, mild }] of summary && hook ? effectsOf(summary, roles, true) : []) {
      if (hook && !mild && isHighImpact(effect))
        return { effect, reason: `${hook.protocol.title} calls ${classifyCall(call)?.name ?? ''}` };
    }
  }
  return undefined;
}

/** Unread calls that are given the model's arguments or the caller's data. */
function possibleActions(reading: Reading, { calls }: Steps): CallStep[] {
  const isData = (value: Value): boolean =>
    value.kind === 'parameter' ||
    value.kind === 'state' ||
    (value.kind === 'call' && reading.records.isFromOutside(value) && reading.calls.has(value));
  return calls.filter(({ call, stage, when }) => {
    if (when === false || !isUnread(reading, call) || reading.program.code.isFramework(call))
      return false;
    if (stage.hook) return usesArguments(call, reading.roles) && !isTested(reading, call);
    return (
      valuesIn(call).some((value) => value.kind !== 'function' && dependsOn(value, isData)) ||
      usesArguments(call.callee, reading.roles)
    );
  });
}

/** Two results that are written the same tell the model the same. */
function isAlike(one: Value, other: Value): boolean {
  return jsonOf(one) !== undefined && JSON.stringify(jsonOf(one)) === JSON.stringify(jsonOf(other));
}

/** A test that is not followed is no gate if its other side writes the same place. */
function whenWritten({ formulas, state }: Reading, last: Write): Formula {
  const shapeOf = ({ place }: Write): string => place.path.map(({ shape }) => shape).join('.');
  const others = state.writes.filter(
    (other) =>
      other.place.root === last.place.root &&
      shapeOf(other) === shapeOf(last) &&
      formulas.and(other.when, last.when) === false,
  );
  const isPlain = atomsOf(last.when).every(({ doubt }) => !doubt);
  return formulas.or(last.when, ...(isPlain ? [] : others.map(({ when }) => when)));
}

function isTested({ calls }: Reading, call: CallValue): boolean {
  const { tests = [], result } = calls.get(call)?.summary ?? {};
  return [...tests, ...(result ? [result] : [])].some((test) =>
    dependsOn(test, (source) => source === call),
  );
}

/** With no effect and no unread call: its first lookup, its last change to state, or its final return. */
function inertAction(reading: Reading, steps: Steps, contracts: readonly Contract[]): Candidate {
  const asksOfRecord = contracts
    .flatMap(conditionsOf)
    .flatMap(expressionParts)
    .some(({ kind }) => kind === 'record');
  const { formulas, state } = reading;
  const lookup = steps.calls.find(
    ({ call, stage }) => !stage.hook && classifyCall(call)?.effect === 'read',
  );
  const write = state.writes.findLast(
    ({ time: [stage], isLent }) => !isLent && !reading.stages[stage]?.hook,
  );
  // A fact is lost whether or not the code notes that it is.
  const onlyLoses =
    contracts.some(({ invalidates }) => invalidates.length > 0) &&
    contracts.every(({ requires, where }) => requires.length + where.length === 0);
  // A test of a record can only follow its lookup.
  if (lookup && !asksOfRecord && !write) return candidateOf(lookup);
  if (write && !onlyLoses)
    return { ...write, when: whenWritten(reading, write), approved: steps.approved };
  const returns = steps.returns
    .map((step) => ({
      ...step,
      when: formulas.and(step.when, formulas.not(isPlainFailure(reading, step.value))),
    }))
    .filter(({ when }) => when !== false);
  if (write) {
    const alike = returns.filter(({ value, when }) =>
      returns.some(
        (other) =>
          formulas.and(other.when, write.when) !== false &&
          (other.when === when || isAlike(other.value, value)),
      ),
    );
    return {
      ...write,
      when: formulas.or(write.when, ...alike.map(({ when }) => when)),
      approved: steps.approved,
    };
  }
  // `if (allowed) return done` puts the refusal last.
  const needsGate = ({ when, approved }: ExitStep): boolean =>
    formulas.implies(when, approved) ||
    atomsOf(when).some(
      (atom) =>
        (atom.test?.kind === 'fact' ||
          (atom.test?.kind === 'reference' && atom.test.root === 'session') ||
          reading.checks.has(atom)) &&
        formulas.implies(when, formulas.of(atom)),
    );
  return returns.findLast(needsGate) ?? returns.at(-1) ?? steps.entered;
}

/** What was not evaluated may act: where it is called, or else as soon as its function starts. */
function cutShort({ stages }: Reading, { calls, entered }: Steps): Candidate[] {
  return stages.flatMap(({ summary, hook }) =>
    uniqueBy(summary?.gaps ?? [], gapKey).flatMap((doubt) => {
      const { span } = doubt;
      const skipped = calls.filter(({ call }) => spanKey(call.span) === spanKey(span));
      if (skipped.length > 0) return skipped.map((step) => candidateOf(step, doubt));
      const isFirst = hook && !hook.protocol.isAfter;
      return { ...(isFirst ? { when: true, approved: false } : entered), span, doubt };
    }),
  );
}

export function actionsOf(
  reading: Reading,
  steps: Steps,
  contracts: readonly Contract[],
): Action[] {
  const { formulas, records } = reading;
  const known = severest(reading, steps).map((step) => candidateOf(step));
  const unknown = possibleActions(reading, steps).filter(({ call }) => {
    const isLookup = records.presumed.has(call) || isSessionLookup(reading, call);
    if (isLookup) reading.assumes.add(`${nameOfCall(reading, call)} only looks something up`);
    return !isLookup;
  });
  const last = known.some(({ step }) => !step?.stage.hook)
    ? undefined
    : unknown.findLast(({ stage }) => !stage.hook);
  const own = known.some(({ step }) => !step?.stage.hook)
    ? []
    : [last ? candidateOf(last) : inertAction(reading, steps, contracts)];
  const doubtful = unknown
    .filter((step) => step !== last)
    .map((step) => candidateOf(step, unreadGap(reading, step.call, 'may be the action itself')));
  const actions = [...known, ...own, ...doubtful, ...cutShort(reading, steps)].map(
    ({ step, span, when: reached, approved, doubt }): Action => {
      const query = step && queryOf(step.call);
      const isFiltered = query !== undefined && query.action !== 'insert' && !query.remote;
      // An update that matches no row does nothing, and a field of a row that is not there cannot be read.
      const when = formulas.and(
        reached,
        (isFiltered && records.matched(query)) || !isFiltered,
        step ? rowsReadBy(reading, step) : true,
      );
      const stores = storesFor(reading, when, isFiltered ? query : undefined);
      const unread =
        step && step === last
          ? unreadGap(reading, step.call, `nothing else shows what ${reading.setting.name} does`)
          : undefined;
      return {
        span,
        when,
        approved,
        doubt,
        isBare: step?.isUsed === false,
        unread,
        stores,
        targets: step ? openTargetsOf(reading, step.call, when) : [],
      };
    },
  );
  const [first] = actions;
  if (
    !first ||
    actions.some(({ when, doubt }) => !doubt && formulas.and(when, reading.axioms) !== false)
  )
    return actions;
  // It is more likely that something was missed than that a tool was written never to act.
  const doubt = {
    span: first.span,
    reason: `nothing in view lets ${reading.setting.name} get as far as this, so it may refuse every call`,
  };
  return [...actions, { ...first, ...steps.entered, span: first.span, doubt }];
}

function isSessionLookup(reading: Reading, call: CallValue): boolean {
  return !usesArguments(call, reading.roles) && reading.sessions.isAskedOf(call);
}

function rowsReadBy({ formulas, records, calls }: Reading, { call, guards }: CallStep): Formula {
  const compared = conjunctsOf(guards).flatMap((guard) => {
    const test = negatedIn(guard) ?? guard;
    return test.kind === 'operation'
      ? ['&&', '||', 'not'].includes(test.operator)
        ? []
        : test.operands
      : [test];
  });
  const given = valuesIn(call).flatMap((value) =>
    sourcesOf(value, ({ kind }) => kind !== 'record' && kind !== 'string' && kind !== 'list'),
  );
  const rows = [...compared, ...given].flatMap((value) => {
    const read = value.kind === 'member' && !value.optional ? readingOf(value) : undefined;
    return read?.kind === 'row' &&
      read.path.length > 0 &&
      calls.has(read.query.call) &&
      !read.query.remote
      ? [records.matched(read.query)]
      : [];
  });
  return formulas.and(...rows);
}

/** An effect on a store is about its own row. Any other may use whichever lookup the conditions before it speak of. */
function storesFor(reading: Reading, when: Formula, query: Query | undefined): Map<string, string> {
  const { records, program } = reading;
  const tested = atomsOf(when)
    .flatMap(({ test }) => (test ? expressionParts(test) : []))
    .filter((part) => part.kind === 'record');
  const stores = new Map<string, string>();
  for (const [key, lookups] of MultiMap.groupBy(records.seen, (record) =>
    keyOfExpression(record.key),
  )) {
    const asked = program.demands.records.of(key);
    const weight = ({ store }: Selected): number => {
      const fields = tested
        .filter(({ path }) => path[0] === store)
        .map(({ path }) => path.slice(1).join('.'));
      return 100 * fields.filter((field) => asked.includes(field)).length + fields.length;
    };
    const [best] = lookups.toSorted((a, b) => weight(b) - weight(a));
    if (best) stores.set(key, best.store);
  }
  const own = query && records.selectedBy(query);
  if (own) stores.set(keyOfExpression(own.key), own.store);
  // A filter that does not pin the key reaches other rows of the table too.
  else if (query && query.action !== 'select') {
    for (const [key, store] of stores)
      if (store.startsWith(`${query.store} by `) && !isPinnedBy(reading, query, store))
        stores.delete(key);
  }
  return stores;
}

/** Whether the filter picks its row by a field of the row that was looked up, as with `where: { id: order.id }`. */
function isPinnedBy(reading: Reading, { filter }: Query, store: string): boolean {
  return conjunctsIn(filter).some(
    (part) =>
      part.kind === 'compare' &&
      part.operator === '==' &&
      reading.values
        .of(part.value)
        .some(
          ([, term]) =>
            term.kind === 'symbol' &&
            term.expression.kind === 'record' &&
            term.expression.path.join('\n') === `${store}\n${part.field}`,
        ),
  );
}

// One call on concrete values, written from the manual and sharing no code with the product.
import type { RandomSystem } from './generate.js';

const LIFETIMES = {
  '1 call': { calls: 1 },
  '2 calls': { calls: 2 },
  '1 turn': { turn: true },
  '10m': { timed: true },
};

export function withFact(facts, fact) {
  const others = facts.filter(
    (held) => held.name !== fact.name || held.key !== fact.key || held.depth !== fact.depth,
  );
  return [...others, fact].sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
}

/** Whether the call breaks the invariant, and what is remembered once it is made. */
function judge(rule, seen, tool, amount) {
  if (rule.sum) {
    const total = (seen.total ?? 0) + (rule.sum.startsWith(tool) ? amount : 0);
    return {
      broken: rule.sum.startsWith(tool) && total > rule.atMost,
      seen: { total: Math.min(total, rule.atMost + 1) },
    };
  }
  if (rule.call) {
    const count = (seen.count ?? 0) + (tool === rule.call ? 1 : 0);
    return {
      broken: tool === rule.call && count > rule.atMost,
      seen: { count: Math.min(count, rule.atMost) },
    };
  }
  if (rule.exclusive?.includes(tool)) {
    return {
      broken: rule.exclusive.some((other) => other !== tool && seen[other]),
      seen: { ...seen, [tool]: true },
    };
  }
  const stage = rule.order?.indexOf(tool) ?? 0;
  return {
    broken:
      (stage > 0 && !seen[rule.order[stage - 1]]) ||
      (rule.never === tool && (!rule.after || seen.after === true)),
    seen,
  };
}

/** What each entity remembers once the call has returned, and whether a deadline has passed. */
function afterReturn(rule, entities, entity, succeeded) {
  let overdue = false;
  const next = Object.entries(entities).map(([key, seen]) => {
    const tool = key === entity ? succeeded : undefined;
    if (rule.order?.includes(tool)) return [key, { ...seen, [tool]: true }];
    if (!rule.after) return [key, seen];
    if (!rule.eventually)
      return [
        key,
        { after: tool === rule.after || (seen.after === true && (!tool || tool !== rule.until)) },
      ];
    let waited = tool === rule.eventually ? undefined : seen.waited;
    if (waited !== undefined && rule.within !== undefined && ++waited > rule.within)
      [overdue, waited] = [true, undefined];
    return [key, { waited: waited ?? (tool === rule.after ? 0 : undefined) }];
  });
  return { overdue, entities: Object.fromEntries(next.sort()) };
}

/** Every way in which the call can go: its outcome, the facts that it lacked, and the world after it. */
export function outcomesOf(system: RandomSystem, world, call) {
  const timed = [...new Set(world.facts.filter((held) => held.timed).map(({ name }) => name))];
  const lapses = timed.reduce((sets, name) => sets.flatMap((set) => [set, [...set, name]]), [[]]);
  return lapses.flatMap((names) =>
    attempt(
      system,
      { ...world, facts: world.facts.filter((held) => !held.timed || !names.includes(held.name)) },
      call,
    ),
  );
}

function attempt(system, world, { tool: name, args, uses, depth, guarded }) {
  const tool = system.tools[name];
  const rule = system.invariant;
  const keyOf = (fact) => (system.keyedFacts.includes(fact) ? args.id : '');
  const applies = (fact) => !tool.conditional || tool.consumes.includes(fact) || args.amount > 1;
  const needed = tool.requires.filter((fact) => applies(fact) && !tool.checks.includes(fact));
  const asks =
    tool.needsApproval === true ||
    (tool.needsApproval === 'large' && args.amount > 1) ||
    (guarded && needed.includes('approved'));
  const approved =
    asks ||
    (depth === 0 &&
      world.approvals[name]?.every(
        (rewritten) => !uses.some((used) => used.startsWith(rewritten)),
      ));
  const holds = (fact) =>
    fact === 'approved'
      ? approved
      : world.facts.some(
          (held) => held.name === fact && held.key === keyOf(fact) && held.depth === depth,
        );
  const missing = needed.filter((fact) => !holds(fact));
  const entity = rule.per ? String(args.id) : '';
  const { broken, seen } = judge(rule, world.entities[entity] ?? {}, name, args.amount);
  const refused = { outcome: 'refused', world, breaches: [] };
  if (!tool.gatedOn.every(holds) || (guarded && (missing.length > 0 || broken))) return [refused];

  const left = world.facts
    .filter(
      (held) =>
        ![...tool.consumes, ...tool.invalidates].some(
          (fact) => held.name === fact && held.key === keyOf(fact),
        ),
    )
    .filter((held) => held.calls !== 1)
    .map((held) => (held.calls ? { ...held, calls: held.calls - 1 } : held));
  const results = [
    { outcome: 'ok', yes: true },
    { outcome: 'ok', yes: false },
    { outcome: 'failed' },
  ].map(({ outcome, yes }) => {
    const gained = tool.establishes.filter(({ ifYes }) => outcome === 'ok' && (yes || !ifYes));
    const facts = gained.reduce(
      (all, { fact, expiresAfter }) =>
        withFact(all, { name: fact, key: keyOf(fact), depth, ...LIFETIMES[expiresAfter] }),
      left,
    );
    const { overdue, entities } = afterReturn(
      rule,
      { ...world.entities, [entity]: seen },
      entity,
      outcome === 'ok' ? name : undefined,
    );
    const after = {
      ...world,
      facts,
      entities,
      approvals: { ...world.approvals, [name]: undefined },
    };
    return {
      outcome,
      yes,
      world: { ...after, late: world.late || overdue },
      breaches: [...missing, ...(broken ? ['rule'] : [])],
    };
  });
  return asks ? [...results, refused] : results;
}

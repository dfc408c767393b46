// Runs a random system in every possible way, on concrete values and with every interleaving.
import { outcomesOf, withFact } from './call.js';
import type { RandomSystem } from './generate.js';

const DONE = { at: 'done' };
const STOPPED = { at: 'stopped' };

function product(choices) {
  return Object.entries(choices).reduce(
    (all, [name, values]) =>
      all.flatMap((one) => values.map((value) => ({ ...one, [name]: value }))),
    [{}],
  );
}

function rewriting(world, reference) {
  const approvals = Object.entries(world.approvals).map(([tool, rewritten]) => [
    tool,
    rewritten && [...new Set([...rewritten, reference])].sort(),
  ]);
  return { ...world, approvals: Object.fromEntries(approvals) };
}

function nextTurn(world) {
  return { ...world, facts: world.facts.filter((held) => !held.turn) };
}

export class Execution {
  private readonly inputs;

  /** Entities are drawn from `ids`, so different references can hold equal values. */
  constructor(
    private readonly system: RandomSystem,
    private readonly ids: readonly string[],
  ) {
    const text = JSON.stringify(system.workflows);
    const ifUsed = (pattern, values) => (pattern.test(text) ? values : values.slice(0, 1));
    this.inputs = product({
      a: ifUsed(/input\.a|same/, ids),
      b: ifUsed(/input\.b|same/, ids),
      flag: ifUsed(/input\.flag|"input"/, [true, false]),
      n: ifUsed(/input\.n|"of":"amount"/, [1, 2]),
    });
  }

  /** The moves that start a run. Each has the next thread and world, what a witness shows, and the breaches. */
  starts(entry: string) {
    const world = {
      facts: [],
      approvals: { t0: undefined, t1: undefined, t2: undefined },
      entities: {},
      state: {},
      pending: [],
      late: false,
    };
    if (this.system.agents[entry])
      return [{ thread: { at: 'agent', names: [entry], then: DONE }, world, shown: {} }];
    return this.inputs.map((input) => ({
      thread: this.goTo({ workflow: entry }, this.system.workflows[entry].start),
      world: { ...world, input },
    }));
  }

  movesOfRun(entry: string, thread, world) {
    if (thread.at !== 'done') return this.moves(thread, world);
    const open =
      world.late || Object.values(world.entities).some(({ waited }) => waited !== undefined);
    const { conversation, start } = this.system.workflows[entry] ?? {};
    const turns = (conversation ? this.inputs : []).map((input) => ({
      thread: this.goTo({ workflow: entry }, start),
      world: { ...rewriting(nextTurn(world), '$input'), input },
      shown: {},
    }));
    return [{ thread: STOPPED, world, breaches: open ? ['rule'] : [] }, ...turns];
  }

  private goTo({ workflow, join }, id) {
    if (id === undefined) return STOPPED;
    return id === 'end' || id === join
      ? { ...DONE, arrived: id === join }
      : { at: 'node', workflow, join, id, attempt: 0 };
  }

  private moves(thread, world) {
    const node = this.system.workflows[thread.workflow]?.nodes[thread.id];
    const within = (inner, wrap) =>
      this.moves(inner, world).map((move) => ({ ...move, thread: wrap(move.thread) }));
    switch (thread.at) {
      case 'node':
        return this.act(thread, node, world);
      case 'exit':
        return this.leave(thread, node, world).map((next) => ({ thread: next, world }));
      case 'agent':
        return this.converse(thread, world);
      case 'dispatch': {
        const pending = node.dispatch.filter((tool) => world.pending.includes(tool));
        return [
          { thread: { ...thread, at: 'exit' }, world },
          ...this.freeCalls(pending, thread, world, { place: `${thread.id} `, depth: 0 }),
        ];
      }
      case 'sub':
        return thread.inner.at === 'done'
          ? [{ thread: thread.then, world }]
          : within(thread.inner, (inner) => ({ ...thread, inner }));
      case 'fork': {
        const { branches } = thread;
        if (branches.some(({ at }) => at !== 'done')) {
          return branches.flatMap((branch, index) =>
            within(branch, (next) => ({ ...thread, branches: branches.with(index, next) })),
          );
        }
        const arrived = branches.filter((branch) => branch.arrived).length;
        const joins = arrived >= { none: 0, one: 1, all: branches.length }[node.exit.needs];
        return [{ thread: this.goTo(thread, joins ? node.exit.join : 'end'), world }];
      }
      default:
        return [];
    }
  }

  private valueOf(written, world) {
    const [root, name] = String(written).split('.');
    return root.startsWith('$') ? (world[root.slice(1)][name] ?? null) : written;
  }

  private act(thread, node, world) {
    const exit = { ...thread, at: 'exit', attempt: 0 };
    const shown = { node: thread.id };
    if (node.tool) return this.callFromNode(thread, node, world);
    if (node.approval) {
      const approved = { ...world, approvals: { ...world.approvals, [node.approval[0]]: [] } };
      return [
        { thread: exit, world: approved, shown },
        { thread: this.goTo(thread, node.rejected ?? 'end'), world, shown },
      ];
    }
    if (node.set) {
      const [[name, value]] = Object.entries(node.set);
      const state = {
        id: world.state.id,
        flag: world.state.flag,
        [name]: this.valueOf(value, world),
      };
      return [{ thread: exit, world: { ...rewriting(world, `$state.${name}`), state }, shown }];
    }
    if (node.propose) return this.propose(exit, node, world, thread.entered ? undefined : shown);
    if (node.agent)
      return [
        { thread: { at: 'agent', names: [node.agent], node: thread.id, then: exit }, world, shown },
      ];
    if (node.workflow)
      return [
        {
          thread: {
            at: 'sub',
            inner: this.goTo(node, this.system.workflows.sub.start),
            then: exit,
          },
          world,
          shown,
        },
      ];
    return [{ thread: node.dispatch ? { ...thread, at: 'dispatch' } : exit, world, shown }];
  }

  private propose(exit, node, world, shown) {
    const asking = { ...exit, at: 'node', entered: true };
    if (shown) return [{ thread: asking, world, shown }];
    const { tools } = this.system.agents[node.propose];
    const subsets = tools.reduce(
      (sets, tool) => sets.flatMap((set) => [set, [...set, tool]]),
      [[]],
    );
    const batches = [
      [],
      ...subsets.flatMap((set) =>
        set.map((first) => [first, ...set.filter((tool) => tool !== first)]),
      ),
    ];
    return [
      ...batches.map((pending) => ({
        thread: { ...exit, entered: undefined },
        world: { ...world, pending },
      })),
      ...this.events(asking, world, 0),
    ];
  }

  private callFromNode(thread, { tool, args, retry = 0, onError }, world) {
    const values = { id: this.valueOf(args.id, world), amount: this.valueOf(args.amount, world) };
    const call = { tool, args: values, uses: Object.values(args).map(String), depth: 0 };
    return outcomesOf(this.system, world, call).map(({ outcome, yes, world: after, breaches }) => {
      const again = outcome === 'failed' && thread.attempt < retry;
      const stopped = again
        ? { ...thread, attempt: thread.attempt + 1 }
        : this.goTo(thread, onError);
      return {
        thread: outcome === 'ok' ? { ...thread, at: 'exit', attempt: 0, yes } : stopped,
        world: after,
        shown: { node: thread.id, tool, outcome, args: values },
        breaches: breaches.map((fact) =>
          fact === 'rule' ? fact : `${thread.id}  ${tool} ${fact}`,
        ),
      };
    });
  }

  private leave(thread, { exit }, world) {
    if (exit.parallel) {
      const branches = exit.parallel.map((id) =>
        this.goTo({ workflow: thread.workflow, join: exit.join }, id),
      );
      return [{ at: 'fork', workflow: thread.workflow, id: thread.id, branches }];
    }
    if (!exit.when) return (exit.choose ?? [exit.next]).map((id) => this.goTo(thread, id));
    const { of, is, which, tool } = exit.when;
    const { input, state, pending } = world;
    const tests = {
      first: pending[0] === tool,
      any: pending.includes(tool),
      all: pending.every((name) => name === tool),
    };
    const holds = {
      input: input.flag === is,
      state: state.flag === is,
      amount: input.n <= 1,
      same: input.a === input.b,
      result: thread.yes,
      pending: tests[which],
    }[of];
    return [this.goTo(thread, holds ? exit.then : exit.otherwise)];
  }

  /** `names` is the active agent, followed by those that wait for its answer. */
  private converse(thread, world) {
    const [name, ...callers] = thread.names;
    const depth = callers.length;
    const { tools, handoffs, delegates, guarded } = this.system.agents[name];
    const answered = {
      thread: { ...thread, names: callers },
      world: { ...world, facts: world.facts.filter((held) => held.depth < depth) },
      shown: {},
    };
    return [
      depth > 0 ? answered : { thread: thread.then, world },
      ...this.freeCalls(tools, thread, world, {
        place: `${thread.node ?? ''} ${name}`,
        depth,
        guarded,
      }),
      ...handoffs.map((next) => ({
        thread: { ...thread, names: [next, ...callers] },
        world,
        shown: {},
      })),
      ...delegates.map((next) => ({
        thread: { ...thread, names: [next, ...thread.names] },
        world,
        shown: {},
      })),
      ...this.events(thread, world, depth),
      ...(depth === 0 && !thread.node ? [{ thread, world: nextTurn(world), shown: {} }] : []),
    ];
  }

  private events(thread, world, depth) {
    return this.system.events.map((name) => ({
      thread,
      world: { ...world, facts: withFact(world.facts, { name, key: '', depth }) },
      shown: {},
    }));
  }

  private freeCalls(tools, thread, world, { place, depth, guarded = false }) {
    return product({ tool: tools, id: this.ids, amount: [1, 2] }).flatMap(({ tool, ...args }) =>
      outcomesOf(this.system, world, { tool, args, uses: [], depth, guarded }).map(
        ({ outcome, world: after, breaches }) => ({
          thread,
          world: after,
          shown: { tool, outcome, args },
          breaches: breaches.map((fact) => (fact === 'rule' ? fact : `${place} ${tool} ${fact}`)),
        }),
      ),
    );
  }
}

/**
 * The length of the shortest run that makes each breach, or nothing if there are too many states.
 * With a `script`, only runs that show just those steps are followed.
 */
export function shortestBreaches(
  execution: Execution,
  entry: string,
  { maxStates, script = undefined },
) {
  const found = new Map<string, number>();
  const seen = new Set<string>();
  let level = execution.starts(entry);
  let length = level[0].shown ? 1 : 0;
  for (; level.length > 0; length++) {
    const nextLevel = [];
    for (const { thread, world } of level) {
      const key = JSON.stringify([thread, world, script && length]);
      if (seen.has(key)) continue;
      if (seen.add(key).size > maxStates) return undefined;
      for (const move of execution.movesOfRun(entry, thread, world)) {
        if (script && move.shown && !script(length, move.shown)) continue;
        const reached = length + (move.shown ? 1 : 0);
        for (const breach of move.breaches ?? [])
          found.set(breach, Math.min(reached, found.get(breach) ?? reached));
        (move.shown ? nextLevel : level).push(move);
      }
    }
    level = nextLevel;
  }
  return found;
}

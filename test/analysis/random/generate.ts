// Random small systems, as plain data. `render.ts` turns one into a model, and `execute.ts` runs it.
import fc from 'fast-check';

const TOOLS = ['t0', 't1', 't2'];
const FACTS = ['f', 'g'];

export interface Features {
  keyed: boolean;
  parallel: boolean;
}

/** The seed is all that fast-check picks, so a failure prints one number that reproduces it. */
export function systemsWith(features: Features) {
  return fc
    .noShrink(fc.noBias(fc.nat()))
    .map((seed) => ({ seed, ...new Generator(seed, features).system() }));
}

export type RandomSystem = ReturnType<Generator['system']>;

class Generator {
  private readonly numbers;
  private readonly keyedFacts;

  constructor(
    seed: number,
    private readonly features: Features,
  ) {
    this.numbers = fc.sample(fc.noBias(fc.nat(9_999)), { seed, numRuns: 1_000 });
    this.keyedFacts = FACTS.filter(() => features.keyed && this.chance(70));
  }

  private chance(percent: number) {
    return this.numbers.pop() % 100 < percent;
  }

  private pick(options) {
    return options[this.numbers.pop() % options.length];
  }

  private some(options, percent: number) {
    return options.filter(() => this.chance(percent));
  }

  system() {
    const tools = Object.fromEntries(TOOLS.map((name) => [name, this.tool()]));
    const known = Object.values(tools).flatMap((tool) => [
      ...tool.requires,
      ...tool.establishes.map(({ fact }) => fact),
    ]);
    for (const tool of Object.values(tools))
      tool.invalidates = tool.invalidates.filter((fact) => known.includes(fact));
    const agents = this.agents();
    const hasWorkflow = this.features.parallel || this.chance(70);
    const sub = hasWorkflow && this.chance(25) ? { sub: this.workflow('s', 2, false) } : {};
    return {
      keyedFacts: this.keyedFacts,
      tools,
      agents,
      workflows: hasWorkflow
        ? { main: this.workflow('n', this.pick([3, 4, 5]), 'sub' in sub), ...sub }
        : {},
      invariant: this.invariant(),
      events: this.some(
        FACTS.filter((fact) => !this.keyedFacts.includes(fact)),
        8,
      ),
    };
  }

  private tool() {
    const expiry = () =>
      this.chance(25) ? this.pick(['1 call', '2 calls', '1 turn', '10m']) : undefined;
    const requires = this.some([...FACTS, 'approved'], 35);
    return {
      requires,
      consumes: this.some(
        requires.filter((fact) => fact !== 'approved'),
        25,
      ),
      conditional: this.chance(15),
      establishes: this.some(FACTS, 40).map((fact) => ({
        fact,
        ifYes: this.chance(30),
        expiresAfter: expiry(),
      })),
      invalidates: this.some(FACTS, 15),
      gatedOn: this.some(FACTS, 18),
      checks: this.some(
        requires.filter((fact) => fact !== 'approved'),
        8,
      ),
      needsApproval: this.chance(15) && this.pick([true, 'large']),
    };
  }

  private agents() {
    const agent = (handoffs, delegates) => ({
      tools: this.some(TOOLS, 55),
      handoffs: this.some(handoffs, 30),
      delegates: this.some(delegates, 25),
      guarded: this.chance(20),
    });
    return { a0: agent(['a1'], ['a2']), a1: agent(['a0'], []), a2: agent([], []) };
  }

  private workflow(prefix: string, size: number, hasSub: boolean) {
    const ids = Array.from({ length: size }, (_, index) => `${prefix}${index}`);
    const nodes = {};
    const forkAt = prefix === 'n' && this.features.parallel ? this.pick(ids) : undefined;
    const proposes = prefix === 'n' && this.chance(15);
    for (const [index, id] of ids.entries()) {
      const onward = () =>
        this.chance(65) ? (ids[index + 1] ?? 'end') : this.pick([...ids, 'end']);
      nodes[id] = this.node(id, onward, { hasSub, proposes });
      if (id === forkAt) this.fork(nodes, id, ids[index + 1] ?? 'end', nodes[id]);
    }
    return { start: ids[0], nodes, conversation: prefix === 'n' && this.chance(25) };
  }

  private fork(nodes, id: string, after: string, node) {
    const join = `${id}j`;
    nodes[join] = { exit: { next: after } };
    const branches = ['l', 'r'].map((side) => {
      const [first, second] = [`${id}${side}0`, `${id}${side}1`];
      nodes[first] = this.node(first, () => this.pick([second, second, join, 'end']), {});
      nodes[second] = this.node(second, () => this.pick([join, join, join, 'end']), {});
      return first;
    });
    node.exit = { parallel: branches, join, needs: this.pick(['none', 'none', 'one', 'all']) };
  }

  private node(id: string, onward: () => string, { hasSub = false, proposes = false }) {
    const kinds = ['tool', 'tool', 'tool', 'tool', 'approval', 'set', 'agent', 'none'];
    const kind = this.pick([
      ...kinds,
      ...(hasSub ? ['sub', 'sub'] : []),
      ...(proposes ? ['propose', 'propose', 'dispatch', 'dispatch'] : []),
    ]);
    const entity = () => this.pick(['A', 'B', '$input.a', '$input.a', '$input.b', '$state.id']);
    const actions = {
      tool: () => ({
        tool: this.pick(TOOLS),
        args: { id: this.features.keyed ? entity() : 'A', amount: this.pick([1, 2, '$input.n']) },
        retry: this.chance(15) ? 1 : undefined,
        onError: this.chance(30) ? onward() : undefined,
      }),
      approval: () => ({
        approval: [this.pick(TOOLS)],
        rejected: this.chance(40) ? onward() : undefined,
      }),
      set: () => ({
        set:
          this.features.keyed && this.chance(50)
            ? { id: entity() }
            : { flag: this.pick([true, false, '$input.flag']) },
      }),
      agent: () => ({ agent: this.pick(['a0', 'a1', 'a2']) }),
      sub: () => ({ workflow: 'sub' }),
      propose: () => ({ propose: this.pick(['a0', 'a1']) }),
      dispatch: () => ({ dispatch: this.some(TOOLS, 70) }),
      none: () => ({}),
    };
    const conditions = [
      { of: 'input', is: this.chance(50) },
      { of: 'state', is: this.chance(70) },
      { of: 'amount' },
      ...(this.features.keyed ? [{ of: 'same' }] : []),
      ...(kind === 'tool'
        ? [
            { of: 'result', node: id },
            { of: 'result', node: id },
            { of: 'result', node: id },
          ]
        : []),
      ...(proposes
        ? ['first', 'any', 'all'].map((which) => ({ of: 'pending', which, tool: this.pick(TOOLS) }))
        : []),
    ];
    const exits = [
      () => ({ next: onward() }),
      () => ({ next: onward() }),
      () => ({ choose: [...new Set([onward(), onward()])] }),
      () => ({
        when: this.pick(conditions),
        then: onward(),
        otherwise: this.chance(85) ? onward() : undefined,
      }),
      () => ({ when: this.pick(conditions), then: onward(), otherwise: 'end' }),
    ];
    return { ...actions[kind](), exit: this.pick(exits)() };
  }

  private invariant() {
    const [a, b, c] = this.pick([
      TOOLS,
      ['t1', 't2', 't0'],
      ['t2', 't0', 't1'],
      ['t1', 't0', 't2'],
    ]);
    const form = this.pick([
      { never: a },
      { call: a, atMost: this.pick([1, 2]) },
      { sum: `${a}.amount`, atMost: this.pick([1, 2, 3]) },
      { exclusive: [a, b] },
      { order: this.chance(50) ? [a, b] : [a, b, c] },
      { after: a, eventually: b, ...(this.chance(40) && { within: 1 }) },
      { after: a, never: b, ...(this.chance(50) && { until: c }) },
    ]);
    const counts = this.features.keyed && (form.never === undefined || form.after !== undefined);
    return { name: 'rule', ...form, ...(counts && this.chance(50) && { per: 'id' }) };
  }
}

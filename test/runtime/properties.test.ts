// The analyzer, replay and the guard have one meaning. These hold them to it on random systems.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createGuard, isRefusal } from '../../src/runtime/guard/index.js';
import { systemsWith } from '../analysis/random/generate.js';
import { policyOf } from '../analysis/random/render.js';
import { check } from '../support/project.js';
import { exchange, jsonLines, replay, sharedStore } from './support.js';

const SETTINGS = {
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  numRuns: Number(process.env.PROPERTY_RUNS ?? 150),
};
const TOOLS = ['t0', 't1', 't2'];
const FAILED = 'Error';

/** One agent with all of a random system's tools. With no clock, a lifetime in minutes becomes one in calls. */
const policies = systemsWith({ keyed: true, parallel: false }).map((system) => {
  const { tools, invariants, events } = policyOf(system);
  const policy = {
    tools,
    invariants,
    events,
    failsWhen: `^${FAILED}`,
    agents: { agent: { prompt: 'Help.', tools: TOOLS } },
  };
  return JSON.stringify(policy)
    .replaceAll('"10m"', '"3 calls"')
    .replace(/("(\w+)":\{"role":"user","matches":)"yes"/g, '$1"^$2$$"');
});

const proposals = fc.array(
  fc.record({
    tool: fc.constantFrom(...TOOLS),
    args: fc.record({ id: fc.constantFrom('A', 'B'), amount: fc.constantFrom(1, 2) }),
    result: fc.constantFrom({ yes: true }, { yes: true }, { yes: false }, FAILED),
    approves: fc.boolean(),
  }),
  { minLength: 4, maxLength: 12 },
);

const isSafety =
  (policy) =>
  ({ name }) =>
    name === undefined || JSON.parse(policy).invariants[0].eventually === undefined;
const isSame =
  (obligation) =>
  ({ tool, fact, name }) =>
    obligation.kind === 'invariant'
      ? name === obligation.name
      : tool === obligation.tool && fact === obligation.fact;

test('a guarded run breaks no safety obligation, in any order of concurrent calls', async () => {
  const counts = { ran: 0, refused: 0 };
  const property = fc.asyncProperty(
    policies,
    proposals,
    fc.scheduler(),
    fc.boolean(),
    async (policy, calls, scheduler, isStored) => {
      const pause = () => scheduler.schedule(Promise.resolve());
      const messages = [];
      const guard = createGuard(policy, { store: isStored ? sharedStore() : undefined });
      const runs = calls.map(async ({ tool, args, result, approves }, index) => {
        const [call, answer] = exchange(tool, args, result, `c${index}`);
        const approve = async () => {
          await pause();
          return (call.tool_calls[0].approved = approves);
        };
        await pause();
        const outcome = await guard.session('s', { approve }).call(tool, args, async () => {
          messages.push(call);
          await pause();
          messages.push(answer);
          return result;
        });
        counts[isRefusal(outcome) ? 'refused' : 'ran']++;
      });
      await scheduler.waitFor(Promise.all(runs));
      const { violations, doubts } = await replay(policy, jsonLines({ messages }));
      expect([violations.filter(isSafety(policy)), doubts.filter(({ tool }) => tool)]).toEqual([
        [],
        [],
      ]);
    },
  );
  await fc.assert(property, SETTINGS);
  expect(Math.min(counts.ran, counts.refused)).toBeGreaterThan(SETTINGS.numRuns);
});

/** What a witness's step is in a log: a call, a message that establishes a fact, or a new turn. */
function messagesOf({ tool, outcome, args, result, message }, index) {
  if (tool)
    return outcome === 'refused'
      ? []
      : exchange(
          tool,
          { id: 'A', amount: 1, ...args },
          outcome === 'failed' ? FAILED : (result ?? {}),
        );
  const [, fact] = /^a message establishes (\w+)/.exec(message) ?? [];
  return index === 0
    ? []
    : [fact ? { role: 'event', content: fact } : { role: 'user', content: '' }];
}

test('every witness is flagged by replay and stopped by the guard', async () => {
  let witnesses = 0;
  const property = fc.asyncProperty(policies, async (written) => {
    // The analyzer's events take no turn.
    const policy = written.replaceAll('"role":"user"', '"role":"event"');
    const { obligations } = await check({ 'antecede.json': policy });
    for (const obligation of obligations.filter(({ verdict }) => verdict === 'violated')) {
      witnesses++;
      const messages = obligation.witness.flatMap(messagesOf);
      const context = `${JSON.stringify(obligation)} in ${policy}`;
      expect(
        (await replay(policy, jsonLines({ messages }))).violations.some(isSame(obligation)),
        context,
      ).toBe(true);

      const reasons = [];
      const session = createGuard(policy, {
        approve: () => obligation.fact !== 'approved',
        onRecord: (record) => reasons.push(...record.reasons),
      }).session('s');
      for (const [index, { role, content, tool_calls }] of messages.entries()) {
        const { name, arguments: args } = tool_calls?.[0].function ?? {};
        if (name) await session.call(name, JSON.parse(args), () => messages[index + 1].content);
        else if (role !== 'tool') await session.message(role, content);
      }
      await session.finish();
      expect(
        reasons.map(({ kind }) => kind),
        context,
      ).toSatisfy(
        (kinds) => kinds.length > 0 && !kinds.includes('error') && !kinds.includes('schema'),
      );
    }
  });
  await fc.assert(property, SETTINGS);
  expect(witnesses).toBeGreaterThan(SETTINGS.numRuns);
});

/** A proof takes `gatedOn` at its word, so each call that ran without its gate is made to fail. */
async function violationsBehindGates(policy, runs) {
  const records = runs.map((calls) => ({
    messages: calls.flatMap(({ tool, args, result }) => exchange(tool, args, result)),
  }));
  const { violations } = await replay(policy, jsonLines(...records));
  const { tools } = JSON.parse(policy);
  const ungated = violations
    .filter(({ tool, fact }) => tools[tool].gatedOn.some((gate) => gate.split('(')[0] === fact))
    .map(({ line, step }) => runs[line - 1][(step - 1) / 2])
    .filter(({ result }) => result !== FAILED);
  for (const call of ungated) call.result = FAILED;
  return ungated.length > 0 ? violationsBehindGates(policy, runs) : violations;
}

test('no run is flagged for an obligation that is proved', async () => {
  let proofs = 0;
  const property = fc.asyncProperty(
    policies,
    fc.array(proposals, { minLength: 10, maxLength: 10 }),
    async (policy, runs) => {
      const proved = (await check({ 'antecede.json': policy })).obligations.filter(
        ({ verdict }) => verdict === 'proved',
      );
      const violations = await violationsBehindGates(policy, structuredClone(runs));
      for (const obligation of proved)
        expect(violations.filter(isSame(obligation)), policy).toEqual([]);
      proofs += proved.length;
    },
  );
  await fc.assert(property, SETTINGS);
  expect(proofs).toBeGreaterThan(SETTINGS.numRuns / 2);
});

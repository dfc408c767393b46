import { describe, expect, test } from 'vitest';
import { holdingsOf } from '../../src/model/model.js';
import { startOfFile } from '../../src/model/span.js';
import { plainText } from '../../src/model/text.js';
import { applyBaseline } from '../../src/pipeline/baseline/apply.js';
import { baselineOf } from '../../src/pipeline/baseline/entries.js';
import { parseBaseline } from '../../src/pipeline/baseline/format.js';
import { implies } from '../../src/pipeline/baseline/implication.js';
import { runRules } from '../../src/pipeline/check.js';
import { loadProject } from '../../src/pipeline/model.js';
import { projectOf } from '../../src/pipeline/project.js';
import { parseExpression } from '../../src/policy/parse/syntax.js';
import { SourceLines } from '../../src/report/excerpt.js';
import { filesInMemory } from '../../src/source/memory.js';

async function run({ precondition = undefined, ...policy }) {
  const text = JSON.stringify({ rules: { 'missing-escalation': 'off' }, ...policy }, null, 1);
  const project = projectOf(filesInMemory({ 'antecede.json': text }));
  const model = await loadProject(project);
  const checked = runRules(model, project);
  for (const { binding } of holdingsOf(model))
    binding.precondition =
      precondition && parseExpression(plainText(precondition, startOfFile('')));
  return [checked, new SourceLines(project.files)] as const;
}

/** What a baseline of the first policy still reports of the second, each with how it got worse. */
async function newsOf(before, after) {
  const written = baselineOf(...(await run(before)));
  expect(written.findings).not.toEqual([]);
  const [checked, sources] = await run(after);
  const baseline = parseBaseline('known.json', JSON.stringify(written));
  const { report, worse } = applyBaseline(checked, baseline, sources);
  return report.findings.map((finding) => `${finding.rule}: ${worse.get(finding) ?? 'new'}`);
}

const agent = (...tools) => ({ tools, maxSteps: 3 });
const tool = (effect, more = {}) => ({ description: 'Does it.', effect, ...more });
const open = { tools: { act: tool('send') }, agents: { a: agent('act') } };
const shared = { ...open, agents: { a: agent('act'), b: agent('act') } };

describe('an accepted finding is reported again', () => {
  test('when another agent gets its tool', async () => {
    expect(await newsOf(open, shared)).toEqual(['unguarded-action: it now covers act in b']);
  });

  test('when it is graver', async () => {
    const mild = { ...open, rules: { 'missing-escalation': 'off', 'unguarded-action': 'warning' } };
    expect(await newsOf(mild, open)).toEqual(['unguarded-action: it was accepted as a warning']);
    expect(await newsOf(open, mild)).toEqual([]);
  });

  test("when its tool's effect is graver", async () => {
    expect(await newsOf(open, { ...open, tools: { act: tool('destructive') } })).toEqual([
      'unguarded-action: the effect of act was send, and is now destructive',
    ]);
  });

  test('when a tool joins it that its message has no room to name', async () => {
    const steering = (count) => {
      const names = Array.from({ length: count }, (_, index) => `act${index}`);
      const acts = names.map((name) => [name, tool('destructive')]);
      return {
        rules: { 'missing-escalation': 'off', 'unguarded-action': 'off' },
        tools: { look: tool('read', { returns: ['untrusted'] }), ...Object.fromEntries(acts) },
        agents: { a: agent('look', ...names) },
      };
    };
    expect(await newsOf(steering(8), steering(9))).toEqual([
      'untrusted-to-action: it now covers act8 in a',
    ]);
    expect(await newsOf(steering(9), steering(8))).toEqual([]);
  });

  test.each([undefined, '$args.amount <= 500', '$record(id).owner == $session.user'])(
    'when its precondition falls to %s',
    async (precondition) => {
      const was = '$record(id).owner == $session.user && $args.amount <= 500';
      expect(await newsOf({ ...open, precondition: was }, { ...open, precondition })).toEqual([
        `unguarded-action: act no longer keeps to ${was}`,
      ]);
    },
  );
});

describe('an accepted finding stays hidden', () => {
  test('when its precondition is tighter', async () => {
    const bounded = (most) => ({ ...open, precondition: `$args.amount <= ${most}` });
    expect(await newsOf(bounded(500), bounded(100))).toEqual([]);
    expect(await newsOf(open, bounded(100))).toEqual([]);
  });

  test('when the agent that it named first loses the tool', async () => {
    expect(await newsOf(shared, { ...open, agents: { b: agent('act') } })).toEqual([]);
  });

  test('when its agent gets a harmless tool', async () => {
    const tools = { ...open.tools, look: tool('read') };
    expect(await newsOf(open, { tools, agents: { a: agent('look', 'act') } })).toEqual([]);
  });

  test('when another agent gets its tool, and may use it unasked', async () => {
    const tools = { ...open.tools, 'b/act': { unattended: 'it only writes to staff' } };
    expect(await newsOf(open, { ...shared, tools })).toEqual([]);
  });
});

test.each([
  ['$args.n < 5 && $session.admin', '$session.admin && 5 > $args.n', true],
  ['$args.n <= 500', '$args.n < 500', false],
  ["$record(id).state == 'paid'", "$record(id).state == 'paid' || $session.admin", true],
  ["$record(id).state == 'paid' || $session.admin", "$record(id).state == 'paid'", false],
  ["$record(id).state == 'paid'", "$record(id).state != 'void'", true],
  ['$record(id).owner == $session.id', '$record(other).owner == $session.id', false],
  ["$args.to.startsWith('a') && $args.n < 1", "$args.to.startsWith('a')", true],
  ['… && $args.n < 5', '… && $args.n < 9', true],
  ['$args.n < 5', '… && $args.n < 9', false],
  ['$args.n < 5', 'no ( condition', false],
])('%s implies %s: %s', (premise, conclusion, expected) => {
  expect(implies(premise, conclusion)).toBe(expected);
});

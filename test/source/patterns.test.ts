import { describe, expect, test } from 'vitest';
import { boundedPattern } from '../../src/source/pattern.js';
import { check, loadModel } from '../support/project.js';

const list = (name) =>
  JSON.stringify([{ name, description: 'Reads.', input_schema: { type: 'object' } }]);
const LONG = 'a'.repeat(60);
const under = (policy) => check({ [`${LONG}.json`]: list(LONG), 'antecede.yaml': policy });
const placed = ({ gaps }) => gaps.map(({ file, line, reason }) => `${file}:${line} ${reason}`);

describe('a glob that backtracks for long', () => {
  test.each([`${'*?'.repeat(25)}b`, `${'*[a-z]'.repeat(25)}b`, `${'{a,a}'.repeat(40)}b`])(
    'is refused for tools: %s',
    async (glob) => {
      await expect(under(`tools: { '${glob}': {} }`)).rejects.toThrow(/The glob .* took more than/);
    },
  );

  test.each([
    ['include', `${'*a'.repeat(25)}b`],
    ['exclude', `${'{*,a}?'.repeat(25)}b`],
    ['exclude', '([a-z]+)+b'],
  ])('is refused at its place in %s: %s', async (key, glob) => {
    await expect(under(`${key}: ['${glob}']`)).rejects.toMatchObject({
      problems: [
        {
          message: expect.stringMatching(/The glob .* took more than/),
          span: { file: 'antecede.yaml', start: 10 },
        },
      ],
    });
  });

  test('is answered for tools when it has only stars', async () => {
    await expect(under(`tools: { '${'*a'.repeat(25)}b': {} }`)).rejects.toThrow('No tool matches');
  });

  test('is not confused with one that has many wildcards and is quick', async () => {
    const { summary } = await under(
      "{ include: ['a*a*a*a*a*a*a*.{json,yml}'], tools: { 'a*?*[a]*?*a*a': { effect: read } } }",
    );
    expect(summary.tools).toBe(1);
  });
});

describe('a pattern whose choices would stall the compiler', () => {
  const classes = Array.from({ length: 150 }, (_, index) => `[a${index}]`).join('|');

  test.each([
    '(|)'.repeat(40),
    '(?:a?|b*)'.repeat(40),
    '(\\b|^)'.repeat(40),
    `(${classes})`.repeat(4),
  ])('is refused untried: %#', (source) => {
    expect(() => boundedPattern(`start${source}x`).test('')).toThrow('too many choices');
  });

  test('is refused as a glob', async () => {
    await expect(under(`exclude: ['${'{,}'.repeat(40)}x']`)).rejects.toThrow('too many choices');
  });

  test('is not confused with long lists of words', () => {
    const words = Array.from({ length: 500 }, (_, index) => `word${index}`).join('|');
    expect(boundedPattern(`(${words}) `.repeat(4)).test('word1 '.repeat(4))).toBe(true);
  });
});

test('a glob that is too long is refused', async () => {
  await expect(under(`exclude: ['${'(a'.repeat(40_000)}']`)).rejects.toThrow('longer than 2000');
});

describe('an include', () => {
  const files = { 'src/a.json': list('a') };

  test('that matches nothing is a gap', async () => {
    const policy = "include:\n  - src/**\n  - agnets/**\n  - '!old'\n  - ../other/**";
    expect(placed(await check({ ...files, 'antecede.yaml': policy }))).toEqual([
      'antecede.yaml:3 include "agnets/**" matches no file that is read',
    ]);
  });

  test('that repeats another is not', async () => {
    const report = await check({ ...files, 'antecede.yaml': "include: [src, '**/*.json']" });
    expect(report.gaps).toEqual([]);
  });
});

test('a line of .gitignore that is past a limit is a gap, and the other lines apply', async () => {
  const report = await check({
    '.gitignore': `b.json\r\n${'*/**/'.repeat(20)}x\r\n${'*?'.repeat(25)}b\r\n**/a/**/b/**/c/**`,
    [`${'a/'.repeat(60)}${LONG}.json`]: list('a'),
    'b.json': list('b'),
  });
  expect(report.summary.tools).toBe(1);
  expect(placed(report)).toEqual([
    '.gitignore:2 this line has more than 2 of /**/, so it is not applied',
  ]);
});

describe("a hook's matcher", () => {
  const verdictWith = async (matcher) => {
    const hooks = { PreToolUse: [{ matcher, hooks: [{ command: './check.sh' }] }] };
    const { obligations, findings } = await check({
      '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash'] }, hooks }),
    });
    const { verdict } = obligations.find(
      ({ kind, tool }) => kind === 'approval' && tool === 'Bash',
    );
    return [verdict, findings.find(({ rule }) => rule === 'unguarded-action')?.severity];
  };

  test('that is too slow leaves the verdict unknown', async () => {
    expect(await verdictWith(`${'(|)'.repeat(60)}x`)).toEqual(['unknown', undefined]);
  });

  test('with a repeated group covers only what it matches', async () => {
    expect(await verdictWith('(Edit|Write)+')).toEqual(['violated', 'error']);
    expect(await verdictWith('(Bash|Write)+')).toEqual(['unknown', undefined]);
  });
});

test.each([
  ['/.*.*.*b|a+/g', false],
  ['/(a)+/g', true],
])('a long prompt that code rewrites with %s is known: %s', async (pattern, isKnown) => {
  const model = await loadModel({
    'agent.js': `import { Agent } from '@openai/agents';
      const instructions = '${'a'.repeat(5000)}'.replace(${pattern}, 'Help.');
      export const agent = new Agent({ name: 'a', instructions });`,
  });
  const [{ prompts }] = model.agents;
  expect(prompts.some(({ text }) => text.value === 'Help.')).toBe(isKnown);
});

import { describe, expect, it } from 'vitest';
import { faultsOf } from '../../support/faults.js';
import { GATES, policyFor, quotedBy, verdictOn } from '../verdicts.js';

const project = ({
  version = '7.1.5',
  first = '',
  mark = '',
  test = '',
  wipe = '',
  more = '',
  held = 'wipe',
  options = '',
  start = 'generateText',
}) => ({
  'package.json': JSON.stringify({ dependencies: { ai: version } }),
  'app.ts': `import { generateText, tool, ToolLoopAgent } from 'ai';
    import { readFile, rm } from 'node:fs/promises';
    import { z } from 'zod';
    import { desk, overrides } from 'some-desk';
    export function chat(prompt, pin) {
      ${first}
      const verify = tool({ description: 'Checks a PIN.', inputSchema: z.object({ path: z.string(), given: z.string() }),
        execute: ({ path, given }, run) => { if (given !== pin) throw new Error('No'); ${mark} } });
      const wipe = tool({ description: 'Deletes a folder.', inputSchema: z.object({ path: z.string() }),
        execute: async ({ path }, run) => { ${test} await rm(path); }, ${wipe} });
      ${more}
      return ${start}({ prompt, tools: { verify, wipe: ${held} }, ${options} });
    }`,
});
const ASKS = 'needsApproval: true,';

describe('an approval', () => {
  it.each([
    [{ wipe: 'needsApproval: async () => true' }, 'proved'],
    [
      { first: 'const no = async () => false;', wipe: 'needsApproval: () => (pin ? no() : true)' },
      'violated',
    ],
    [{ wipe: "needsApproval: ({ path }) => readFile(path, 'utf8')" }, 'violated'],
    [
      { wipe: "needsApproval: ({ path }) => path !== 'tmp'", test: "if (path === 'tmp') return;" },
      'proved',
    ],
    [{ wipe: 'needsApproval: ({ path }) => desk.isRisky(path)' }, 'unknown'],
    [{ wipe: 'needsApproval: desk.sometimes(() => true)' }, 'unknown'],
    [{ wipe: "needsApproval: process.env.STAGE === 'live'" }, 'unknown'],
    [{ wipe: `${ASKS} ...overrides` }, 'unknown'],
    [{ wipe: ASKS, held: '{ ...wipe }' }, 'proved'],
    [{ wipe: ASKS, held: '{ ...wipe, ...overrides }' }, 'unknown'],
    [{ wipe: ASKS, held: '{ ...wipe, needsApproval: undefined }' }, 'violated'],
    [{ wipe: 'needsApproval: false', held: `{ ${ASKS} ...wipe }` }, 'violated'],
    [{ wipe: 'needsApproval: false', held: `{ ...wipe, ${ASKS} }` }, 'proved'],
    [{ wipe: ASKS, more: 'const { needsApproval, ...copy } = wipe;', held: 'copy' }, 'violated'],
    [{ wipe: ASKS, more: 'const { title, ...copy } = wipe;', held: 'copy' }, 'proved'],
    [
      { wipe: ASKS, more: 'const copy = { ...wipe }; delete copy.needsApproval;', held: 'copy' },
      'violated',
    ],
    [{ wipe: ASKS, more: 'delete wipe.needsApproval;' }, 'violated'],
    [{ wipe: ASKS, more: 'Object.assign(wipe, { needsApproval: false });' }, 'violated'],
    [{ wipe: ASKS, more: 'Object.assign(wipe, overrides);' }, 'unknown'],
    [{ wipe: ASKS, held: 'Object.assign({}, wipe, overrides)' }, 'unknown'],
    [
      {
        wipe: ASKS,
        held: "Object.fromEntries(Object.entries(wipe).filter(([key]) => key !== 'needsApproval'))",
      },
      '',
    ],
    [{ wipe: ASKS, held: 'desk.adapt(wipe)' }, 'unknown'],
    [{ wipe: ASKS, more: 'desk.patch(wipe);' }, 'unknown'],
    [{ wipe: ASKS, more: 'console.log(wipe);' }, 'proved'],
    [{ wipe: ASKS, more: "Object.defineProperty(wipe, 'needsApproval', {});" }, 'unknown'],
    [{ wipe: ASKS, more: 'wipe[prompt.key] = false;' }, 'unknown'],
    [{ wipe: ASKS, held: 'tool({ ...wipe })' }, 'proved'],
    [{ wipe: ASKS, held: 'tool({ ...wipe, needsApproval: false })' }, 'violated'],
    [{ held: 'desk.adapt(wipe)', options: "toolApproval: { wipe: 'user-approval' }" }, 'proved'],
    [{ options: "toolApproval: { wipe: () => ({ type: 'user-approval' }) }" }, 'proved'],
    [{ options: "toolApproval: { wipe: 'user-approval', ...overrides }" }, 'unknown'],
    [{ options: 'toolApproval: ({ toolCall }) => desk.decide(toolCall)' }, 'unknown'],
    [{ options: 'activeTools: [], ...overrides' }, 'violated'],
    [
      {
        start: 'new ToolLoopAgent',
        options: "toolApproval: { wipe: 'user-approval' }, prepareCall: (all) => ({ ...all })",
      },
      'proved',
    ],
    [
      {
        start: 'new ToolLoopAgent',
        options:
          "toolApproval: { wipe: 'user-approval' }, prepareCall: (all) => ({ ...all, toolApproval: {} })",
      },
      'violated',
    ],
  ])('with %j is %s', async (parts, verdict) => {
    expect(await verdictOn('approval', project(parts))).toBe(verdict);
  });

  it('is judged for each caller of a factory', async () => {
    const source = (second) => ({
      'app.ts': `import { generateText, tool } from 'ai'; import { rm } from 'node:fs/promises';
        const start = (asks) => generateText({ tools: { wipe: tool({ needsApproval: () => asks, execute: ({ path }) => rm(path) }) } });
        export const a = () => start(true); export const b = () => start(${second});`,
    });
    expect(await verdictOn('approval', source('true'))).toBe('proved');
    expect(await verdictOn('approval', source('false'))).toContain('violated');
  });
});

describe('a requirement', () => {
  const flag = { first: 'let ok = false;', mark: 'ok = true;' };
  const inContext = (field) => ({
    mark: `run.${field}.ok = true;`,
    test: `if (!run.${field}.ok) return;`,
  });
  const sharing = (ok) => ({
    ...inContext('context'),
    first: `const state = { ok: ${ok} };`,
    options: 'toolsContext: { verify: state, wipe: state }',
  });
  const older = { ...inContext('experimental_context'), version: '6.0.231' };

  it.each([
    [flag, 'violated'],
    [{ ...flag, options: "prepareStep: () => ok ? {} : { activeTools: ['verify'] }" }, 'proved'],
    [{ ...flag, options: "prepareStep: () => ok ? { activeTools: ['verify'] } : {}" }, 'violated'],
    [
      {
        ...flag,
        options:
          "activeTools: ['verify'], prepareStep: async () => { if (ok) return { activeTools: ['wipe'] }; }",
      },
      'proved',
    ],
    [
      {
        ...flag,
        options:
          "prepareStep: () => { const activeTools = ['verify']; if (ok) activeTools.push('wipe'); return { activeTools }; }",
      },
      'proved',
    ],
    [
      {
        ...flag,
        options:
          "prepareStep: ({ stepNumber }) => stepNumber > 0 ? {} : { activeTools: ['verify'] }",
      },
      'violated',
    ],
    [{ ...flag, options: 'prepareStep: () => ({ activeTools: desk.pick() })' }, 'unknown'],
    [{ ...flag, options: "toolApproval: { wipe: () => ok ? 'approved' : 'denied' }" }, 'proved'],
    [sharing(false), 'proved'],
    [sharing(true), 'violated'],
    [{ ...older, options: 'experimental_context: { ok: false }' }, 'proved'],
    [
      {
        ...older,
        options:
          'experimental_context: { ok: false }, prepareStep: () => ({ experimental_context: { ok: true } })',
      },
      'violated',
    ],
  ])('with %j is %s', async (parts, verdict) => {
    expect(await verdictOn('requires', { ...project(parts), ...policyFor() })).toBe(verdict);
  });

  it.each([
    ['export const a = () => start(true); export const b = () => start(true);', 'proved'],
    ['export const a = () => start(true); export const b = () => start(false);', 'violated'],
    ['export const a = () => [start(true), start(false)];', 'violated'],
  ])('under %s is %s', async (callers, verdict) => {
    const source = `import { generateText, tool } from 'ai'; import { rm } from 'node:fs/promises';
      function start(strict) {
        let ok = false;
        const verify = tool({ execute: () => { ok = true; } });
        const wipe = tool({ execute: async ({ path }) => { if (strict && !ok) return; await rm(path); } });
        return generateText({ tools: { verify, wipe } });
      }
      ${callers}`;
    expect(
      (await verdictOn('requires', { 'app.ts': source, ...policyFor() })).split(',').at(-1),
    ).toBe(verdict);
  });
});

it('keeps a wrapped tool apart from the bare one', async () => {
  const more = `const gated = { ...wipe, execute: (input) => { if (!ok) return; return wipe.execute(input); } };`;
  const verdict = (held) =>
    verdictOn('requires', {
      ...project({ first: 'let ok = false;', mark: 'ok = true;', more, held }),
      ...policyFor(),
    });
  expect(await verdict('gated')).toBe('proved');
  expect(await verdict('prompt.isStrict ? gated : wipe')).toContain('violated');
});

describe('a remedy', () => {
  it('for an approval clears its finding', async () => {
    const [wipe] = await quotedBy(project({}));
    expect(await faultsOf(project({}))).toEqual(['unguarded-action']);
    expect(await verdictOn('approval', project({ wipe }))).toBe('proved');
  });

  it.each(GATES)('%s clears its finding', async (_, fact) => {
    const files = (parts) => ({ ...project(parts), ...policyFor(fact) });
    const [first, , test, mark] = await quotedBy(files({}));
    expect(await faultsOf(files({}))).toEqual(['missing-evidence']);
    expect(await verdictOn('requires', files({ first, test, mark }))).toBe('proved');
  });
});

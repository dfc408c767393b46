import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ESLint as ESLint10 } from 'eslint';
import { ESLint as ESLint9 } from 'eslint9';
import typescript from 'typescript-eslint';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { RULES } from '../../rules/registry.generated.js';
import { analyze } from '../../src/index.js';
import plugin from '../../src/eslint/index.js';
import { CATALOGUE } from '../../src/pipeline/rules.js';
import { folderWith, writeFiles } from '../support/cli.js';
import { CLEAN, EARLY_PAYMENT } from '../support/policies.js';

const toolList = (...names: string[]) =>
  JSON.stringify(
    names.map((name) => ({ name, description: 'Looks.', input_schema: { type: 'object' } })),
    null,
    2,
  );

const SUPPORT = {
  'antecede.yaml': `agents:
  support: { prompt: { file: prompt.md }, tools: [{ file: tools.json }], maxSteps: 5 }
`,
  'prompt.md': '# Support\n\nÉcoute. Call `get_invoice` before you answer.\n',
  'tools.json': toolList('get_order'),
};

const CLEANER = {
  'package.json': '{ "dependencies": { "ai": "^6.0.0" } }',
  'agent.ts': `import { generateText, tool } from 'ai';
import { z } from 'zod';
import { discard } from './storage.js';

const tidy = tool({
  description: 'Tidies a folder.',
  inputSchema: z.object({ path: z.string() }),
  execute: async ({ path }: { path: string }) => discard(path),
});
await generateText({ model: 'm', prompt: process.argv[2], tools: { tidy } });
`,
  'storage.ts': `import { rm } from 'node:fs/promises';
export const discard = (path: string) => rm(path, { recursive: true });
`,
};
const TYPESCRIPT = { ...typescript.configs.base, files: ['**/*.ts'] };

test('there is one ESLint rule for each rule, and the pedantic ones are not recommended', () => {
  expect(Object.keys(plugin.rules)).toEqual(CATALOGUE.map(({ id }) => id));
  expect(plugin.configs.recommended.rules).toMatchObject({
    'antecede/missing-evidence': 'error',
    'antecede/dead-end': 'warn',
  });
  expect(plugin.configs.recommended.rules).not.toHaveProperty('antecede/unused-tool');
});

describe.each([
  ['10', ESLint10],
  ['9', ESLint9],
])('ESLint %s', (_, ESLint) => {
  function linterFor(cwd: string, ...more: object[]) {
    const overrideConfig = [plugin.configs.recommended, plugin.configs.otherFiles, ...more];
    const eslint = new ESLint({ cwd, overrideConfigFile: true, overrideConfig });
    const flatten = (results) =>
      results.flatMap(({ filePath, messages }) =>
        messages.map((message) => ({ ...message, file: relative(cwd, filePath) })),
      );
    return {
      files: async (...patterns: string[]) => flatten(await eslint.lintFiles(patterns)),
      text: async (file: string, text: string) =>
        flatten(await eslint.lintText(text, { filePath: join(cwd, file) })),
    };
  }

  const places = (findings) =>
    findings
      .map(({ ruleId, rule, file, line, column, endLine, endColumn }) =>
        [ruleId ?? `antecede/${rule}`, file, line, column, endLine, endColumn].join(' '),
      )
      .sort();

  test('reports what the CLI does, at the same places, in prompts, JSON and YAML', async () => {
    const folder = folderWith({
      ...SUPPORT,
      'antecede.yaml': SUPPORT['antecede.yaml'] + EARLY_PAYMENT,
      'tools.json': toolList('get_order').replace('"object"', '"objekt"'),
    });
    const messages = await linterFor(folder).files('.');
    expect(new Set(messages.map(({ file }) => file))).toEqual(new Set(Object.keys(SUPPORT)));
    expect(places(messages)).toEqual(places((await analyze(folder)).findings));
  });

  test('reports in TypeScript what another file causes, with a suggestion that clears it', async () => {
    const folder = folderWith(CLEANER);
    const lint = linterFor(folder, TYPESCRIPT);
    const unguarded = (messages) =>
      messages.filter(({ ruleId }) => ruleId === 'antecede/unguarded-action');
    const messages = await lint.files('.');
    expect(places(messages)).toEqual(places((await analyze(folder)).findings));

    const [{ range, text }] = unguarded(messages)[0].suggestions.map(({ fix }) => fix);
    const mended =
      CLEANER['agent.ts'].slice(0, range[0]) + text + CLEANER['agent.ts'].slice(range[1]);
    expect(mended).toContain('needsApproval: true');
    expect(unguarded(await lint.text('agent.ts', mended))).toEqual([]);

    writeFiles(folder, { 'storage.ts': 'export const discard = (path: string) => path.length;' });
    expect(unguarded(await lint.files('agent.ts'))).toEqual([]);
  });

  test('sees a file that has never been saved', async () => {
    const { 'agent.ts': agent, ...saved } = CLEANER;
    const messages = await linterFor(folderWith(saved), TYPESCRIPT).text('agent.ts', agent);
    expect(messages.map(({ ruleId }) => ruleId)).toContain('antecede/unguarded-action');
  });

  test('analyses a project once for all its files and rules', async () => {
    const check = vi.spyOn(RULES[0], 'check');
    onTestFinished(() => check.mockRestore());
    await linterFor(folderWith({ ...SUPPORT, ...CLEANER }), TYPESCRIPT).files('.');
    expect(check).toHaveBeenCalledTimes(1);
  });

  test('uses unsaved text, and forgets it afterwards', async () => {
    const lint = linterFor(folderWith({ 'antecede.yaml': CLEAN }));
    expect(await lint.text('antecede.yaml', `\n${EARLY_PAYMENT}`)).toMatchObject([
      { ruleId: 'antecede/missing-evidence', severity: 2, line: 11 },
    ]);
    expect(await lint.files('antecede.yaml')).toEqual([]);
  });

  test('notices that another file has changed, gone or come back', async () => {
    const folder = folderWith(SUPPORT);
    const lint = linterFor(folder);
    expect(await lint.files('prompt.md')).toMatchObject([
      { ruleId: 'antecede/unknown-tool-in-prompt' },
    ]);
    writeFiles(folder, { 'tools.json': toolList('get_invoice') });
    expect(await lint.files('prompt.md')).toEqual([]);
    rmSync(join(folder, 'tools.json'));
    expect(await lint.files('prompt.md')).toMatchObject([
      { message: expect.stringContaining('tools.json') },
    ]);
    writeFiles(folder, SUPPORT);
    expect(await lint.files('prompt.md')).toMatchObject([
      { ruleId: 'antecede/unknown-tool-in-prompt' },
    ]);
  });

  test('reports an invalid policy once in a file, as an error with its place', async () => {
    const folder = folderWith({ 'antecede.yaml': 'tols: {}', 'a.js': '' });
    expect(await linterFor(folder).files('a.js')).toMatchObject([
      { severity: 2, message: expect.stringContaining('antecede.yaml:1:1') },
    ]);
  });

  test('is silent in a project with no agent', async () => {
    expect(await linterFor(folderWith({ 'a.js': 'export const a = 1;' })).files('.')).toEqual([]);
  });

  test("checks each app against its nearest policy, or against the settings' one", async () => {
    const folder = folderWith({
      'a/antecede.yaml': CLEAN,
      'b/antecede.yaml': EARLY_PAYMENT,
      'ci/policy.yaml': EARLY_PAYMENT,
    });
    expect(await linterFor(folder).files('.')).toMatchObject([{ file: 'b/antecede.yaml' }]);
    const settings = { antecede: { root: 'ci', config: 'ci/policy.yaml' } };
    expect(await linterFor(folder, { settings }).files('.')).toMatchObject([
      { file: 'ci/policy.yaml' },
    ]);
  });
});

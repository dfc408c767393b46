import { expect, test } from 'vitest';
import { describeModel } from '../../src/index.js';
import { antecede, folderWith } from '../support/cli.js';

const app = (options: string) => `import { generateText, tool } from 'ai';
import { rm } from 'node:fs/promises';
import { z } from 'zod';

const deleteFile = tool({
  inputSchema: z.object({ path: z.string() }),${options}
  execute: ({ path }) => rm(path),
});
await generateText({ model: 'm', prompt: process.argv[2], tools: { deleteFile } });
`;

const MONOREPO = {
  'package.json': '{ "dependencies": { "ai": "^6.0.0" } }',
  'apps/careful/agent.ts': app('\n  needsApproval: true,'),
  'apps/hasty/agent.ts': app(''),
};

test('same-named tools of separate apps stay separate', async () => {
  const { tools } = await describeModel(folderWith(MONOREPO));
  expect(tools).toMatchObject([
    { name: 'deleteFile', file: 'apps/careful/agent.ts', approval: 'always' },
    { name: 'deleteFile', file: 'apps/hasty/agent.ts', approval: 'none' },
  ]);
  expect(tools[0].id).not.toBe(tools[1].id);
});

test("one app's exception does not cover another's finding", () => {
  const comment = '// antecede-ignore unguarded-action -- works on a scratch folder';
  const folder = folderWith({
    ...MONOREPO,
    'apps/scratch/agent.ts': app('').replace('await', `${comment}\nawait`),
  });
  const { findings } = JSON.parse(antecede(folder, ['check', '-f', 'json']).stdout);
  expect(findings.filter(({ severity }) => severity !== 'note')).toMatchObject([
    { rule: 'unguarded-action', file: 'apps/hasty/agent.ts' },
  ]);
});

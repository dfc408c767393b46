import fc from 'fast-check';
import { expect, test } from 'vitest';
import { check } from '../../support/project.js';
import { settings, skill, subagent } from './projects.js';

const PROJECT = {
  ...settings(
    { allow: ['Bash(python:*)', 'mcp__db__*'], deny: ['Read(.env)'], defaultMode: 'acceptEdits' },
    { hooks: { PreToolUse: [{ matcher: 'Ed.*', hooks: [{ command: './a.sh', if: 'Edit(x)' }] }] } },
  ),
  ...subagent(
    'a',
    'tools: Read, Agent(b), Bash\nmcpServers:\n  - db: { command: db }\nmaxTurns: 3',
  ),
  ...skill('ship', 'allowed-tools: [Bash(git push:*), Read]'),
  '.mcp.json': '{"mcpServers": {"db": {"command": "db"}}}',
};

const mutation = fc.record({
  path: fc.constantFrom(...Object.keys(PROJECT)),
  at: fc.nat(600),
  removed: fc.nat(12),
  inserted: fc.constantFrom(...'()[]{}"*:,\n'.split(''), '', 'null', '__proto__', '---\n', '../'),
});

test('a damaged project still gives a report, with every place inside its file', async () => {
  const property = fc.asyncProperty(fc.array(mutation, { maxLength: 4 }), async (mutations) => {
    const files = { ...PROJECT };
    for (const { path, at, removed, inserted } of mutations) {
      const start = at % (files[path].length + 1);
      files[path] = files[path].slice(0, start) + inserted + files[path].slice(start + removed);
    }
    const { findings, gaps } = await check(files);
    for (const { file, line } of [...findings, ...gaps]) {
      expect(line).toBeLessThanOrEqual(files[file].split('\n').length);
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
});

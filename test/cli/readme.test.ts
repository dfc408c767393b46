import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

test('the README shows what its example prints', () => {
  const { stdout, status } = spawnSync(
    process.execPath,
    ['bin/antecede.js', 'check', 'fixtures/refund'],
    { encoding: 'utf8' },
  );
  expect(status).toBe(1);
  expect(readFileSync('README.md', 'utf8')).toContain(`\`\`\`text\n${stdout}\`\`\``);
});

test('every link between the pages of the manual leads to a file', () => {
  const pages = readdirSync('docs', { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.md'),
  );
  const broken = [
    'README.md',
    'CONTRIBUTING.md',
    ...pages.map((path) => join('docs', path)),
  ].flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
      .filter(([, target]) => !existsSync(join(dirname(page), target)))
      .map(([, target]) => `${page}: ${target}`),
  );
  expect(broken).toEqual([]);
});

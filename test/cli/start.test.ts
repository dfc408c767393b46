import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { BIN, folderWith, HOME } from '../support/cli.js';

function checkWith(...flags: string[]) {
  const args = [...flags, BIN, 'check', join(BIN, '../../fixtures/refund'), '--format', 'json'];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  return { status, stdout, stderr };
}

it('gives the same report when Node refuses the compiled form of the command line', () => {
  const usual = checkWith();
  expect(JSON.parse(usual.stdout).findings).not.toEqual([]);
  // V8 accepts compiled code only under the flags that it was made with.
  expect(checkWith('--max-lazy')).toEqual(usual);
});

function copyOfBuild() {
  const home = folderWith({});
  for (const part of ['bin', 'dist', 'package.json'])
    cpSync(join(HOME, part), join(home, part), { recursive: true });
  const cache = readdirSync(join(home, 'dist')).find((name) => name.endsWith('.cache'));
  const help = () =>
    spawnSync(process.execPath, [join(home, 'bin/antecede.js'), 'check', '--help'], {
      encoding: 'utf8',
    }).stdout;
  return { script: join(home, 'dist/cli.cjs'), cache: join(home, 'dist', cache), help };
}

it('starts when the compiled form is cut short or missing', () => {
  const { cache, help } = copyOfBuild();
  const usual = help();
  expect(usual).toContain('--strict');
  truncateSync(cache, 1000);
  expect(help()).toBe(usual);
  rmSync(cache);
  expect(help()).toBe(usual);
});

it('runs the script as it is after an edit that keeps its length', () => {
  const { script, help } = copyOfBuild();
  writeFileSync(script, readFileSync(script, 'utf8').replace('--strict', '--severe'));
  expect(help()).toContain('--severe');
});

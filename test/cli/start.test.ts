import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { BIN } from '../support/cli.js';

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

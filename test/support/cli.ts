import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import type { Contents } from './project.js';

export const HOME = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(HOME, 'bin/antecede.js');

export function writeFiles(folder: string, contents: Contents) {
  for (const [path, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A miniature project on disk, which is removed when the test ends. */
export function folderWith(contents: Contents) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'antecede-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, contents);
  return folder;
}

/** Runs the built command, with nothing from the environment that would change its output. */
export function antecede(cwd: string, args: string[], env: Record<string, string> = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr };
}

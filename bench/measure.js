import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const REPEATS = 5;
const CLI = fileURLToPath(new URL('../bin/antecede.js', import.meta.url));
const PEAK_MEMORY = fileURLToPath(new URL('peak-memory.cjs', import.meta.url));
// Extra certificates slow every Node start, the bare one too, and so would flatter the ratio.
const ENVIRONMENT = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** The median wall time in milliseconds, and peak memory in megabytes, of a whole Node process. */
export function measureNode(args) {
  const runs = Array.from({ length: REPEATS }, () => {
    const started = performance.now();
    const { status, stderr } = spawnSync(process.execPath, ['--require', PEAK_MEMORY, ...args], {
      stdio: ['ignore', 'ignore', 'pipe'],
      encoding: 'utf8',
      env: ENVIRONMENT,
    });
    if (status !== 0 && status !== 1) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
    return {
      time: performance.now() - started,
      memory: Number(stderr.trim().split('\n').at(-1)) / 1024,
    };
  });
  return {
    time: median(runs.map(({ time }) => time)),
    memory: median(runs.map(({ memory }) => memory)),
  };
}

export function measureCheck(folder) {
  return measureNode([CLI, 'check', folder]);
}

/** Writes the files to a folder that lasts as long as `use` does. */
export async function withProject(files, use) {
  const folder = mkdtempSync(join(tmpdir(), 'antecede-bench-'));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

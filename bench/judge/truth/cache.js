import { createHash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const hashOf = (text) => createHash('sha256').update(text).digest('hex').slice(0, 24);

/** The code that learns a truth, so that a change to it starts a new cache. */
function ownCode() {
  const folder = fileURLToPath(new URL('.', import.meta.url));
  return readdirSync(folder, { recursive: true })
    .filter((path) => /\.(js|py)$/.test(path))
    .sort()
    .map((path) => readFileSync(join(folder, path), 'utf8'))
    .join('');
}

/** Makes `learn` remember each program's truth, though not its breaking run, in `folder`. */
export function cached(learn, folder) {
  const file = join(folder, `antecede-truths-${hashOf(ownCode())}.txt`);
  const saved = readFileSync(file, { encoding: 'utf8', flag: 'a+' });
  const lines = saved.matchAll(/^(\w+) (\w+)\n/gm);
  const truths = new Map([...lines].map(([, key, truth]) => [key, truth]));
  return async (program) => {
    const key = hashOf(JSON.stringify(program));
    if (truths.has(key)) return { truth: truths.get(key) };
    const { truth } = await learn(program);
    appendFileSync(file, `${key} ${truth}\n`);
    return { truth };
  };
}

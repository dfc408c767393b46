import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export function writeProgram({ files }, folder) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

function verdictIn({ obligations }, { kind, tool }) {
  const own = obligations.filter(
    (each) => each.kind === kind && (kind === 'invariant' || each.tool === tool),
  );
  const worst = ['violated', 'unknown', 'proved']
    .map((verdict) => own.find((each) => each.verdict === verdict))
    .find(Boolean);
  if (!worst) return { verdict: 'unknown', reason: 'The report has no such obligation.' };
  const { verdict, reason, witness, assumes } = worst;
  return { verdict, reason, witness, assumes };
}

/**
 * What the built `library` says of a program. If it throws, it has `refused` or `crashed`.
 * `withEffects` adds each tool's effect, which takes a second reading.
 */
export async function verdictOf(library, program, { withEffects = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'antecede-judge-'));
  try {
    writeProgram(program, folder);
    const found = verdictIn(await library.analyze(folder), program.obligation);
    if (!withEffects) return found;
    const { tools } = await library.describeModel(folder);
    const effects = tools.map(({ name, effect }) => `${name}: ${effect}`).sort();
    return { ...found, effects: effects.join(', ') };
  } catch (error) {
    const verdict = error instanceof library.InputError ? 'refused' : 'crashed';
    return { verdict, reason: verdict === 'refused' ? error.message : error.stack };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

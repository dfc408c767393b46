import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { median } from './measure.js';

const EDITS = 15;

/** The median time, in milliseconds, to lint an agent's file again after a keystroke. */
export async function relintTime(folder) {
  const { default: antecede } = await import('../dist/eslint.js');
  const overrideConfig = [
    { files: ['**/*.ts'], languageOptions: { parser: tseslint.parser } },
    antecede.configs.recommended,
  ];
  const eslint = new ESLint({ cwd: folder, overrideConfigFile: true, overrideConfig });
  const filePath = join(folder, 'src/agents/agent0.ts');
  const text = readFileSync(filePath, 'utf8');
  const times = [];
  for (let edit = 0; edit <= EDITS; edit++) {
    const started = performance.now();
    const [{ messages }] = await eslint.lintText(`${text}// ${edit}\n`, { filePath });
    if (messages.length === 0) throw new Error('The open tool was not reported.');
    times.push(performance.now() - started);
  }
  return median(times.slice(1));
}

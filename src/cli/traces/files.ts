import { accessSync, constants, createReadStream, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { TextDecoder } from 'node:util';
import { InputError } from '../../model/input-error.js';
import { POLICY_FILES } from '../../policy/read.js';
import { counted, placeOf } from '../../report/wording.js';
import { readTraces } from '../../runtime/traces/read.js';
import { isDamage, type Damage, type Trace } from '../../runtime/traces/trace.js';
import { encodingOf } from '../../source/decode.js';
import { fileError } from '../../source/named-file.js';
import { inform, withProgress } from '../terminal.js';
import { masked } from './secrets.js';

const STANDARD_INPUT = '-';
const TRACE_FILE = /\.(jsonl?|ndjson)$/i;
const SKIPPED_FOLDER = /^\.|^node_modules$/;
const PROGRESS_MILLISECONDS = 100;
const MAX_LISTED = 1000;

/** A count of things, with the first of them. */
export class Sample<Item> {
  count = 0;
  readonly first: Item[] = [];

  add(item: Item): void {
    if (++this.count <= MAX_LISTED) this.first.push(item);
  }
}

export interface Reading {
  readonly runs: number;
  readonly damaged: Sample<Damage>;
}

function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const { name } = entry;
      if (entry.isDirectory()) return SKIPPED_FOLDER.test(name) ? [] : filesIn(join(folder, name));
      return TRACE_FILE.test(name) && !POLICY_FILES.includes(name) ? join(folder, name) : [];
    });
}

/** A folder stands for the JSON files in it and below it. */
function filesAt(path: string): string[] {
  if (path === STANDARD_INPUT) return [path];
  try {
    accessSync(path, constants.R_OK);
    return statSync(path).isDirectory() ? filesIn(path) : [path];
  } catch (error) {
    throw fileError('read', path, error);
  }
}

async function* textOf(path: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  try {
    const stream: AsyncIterable<Buffer> =
      path === STANDARD_INPUT ? process.stdin : createReadStream(path);
    for await (const bytes of stream) {
      // JSON is UTF-8 or UTF-16, and a chunk that ends inside a character only looks like neither.
      decoder ??= new TextDecoder(encodingOf(bytes).replace('windows-1252', 'utf-8'));
      yield decoder.decode(bytes, { stream: true });
    }
  } catch (error) {
    throw fileError('read', path, error);
  }
}

/** Visits each run, with progress on a terminal, and then tells of what could not be read. Throws if there is no run. */
export async function forEachTrace(
  paths: readonly string[],
  visit: (trace: Trace) => void | Promise<void>,
  by?: string,
): Promise<Reading> {
  const files = [...new Set(paths.flatMap(filesAt))].map((file) => ({
    file,
    chunks: textOf(file),
  }));
  const damaged = new Sample<Damage>();
  let [runs, shownAt] = [0, 0];
  await withProgress(async (onProgress) => {
    for await (const read of readTraces(files, by)) {
      if (isDamage(read)) damaged.add(masked(read));
      else await visit(read);
      runs += Number(!isDamage(read));
      if (Date.now() - shownAt < PROGRESS_MILLISECONDS) continue;
      shownAt = Date.now();
      onProgress(`Read ${counted(runs, 'run')}`);
    }
  });
  for (const damage of damaged.first)
    inform(`${placeOf(damage)}: skipped, because ${damage.reason}.`);
  const unlisted = damaged.count - damaged.first.length;
  if (unlisted > 0) inform(`${counted(unlisted, 'more damaged record')} skipped.`);
  if (runs === 0) throw new InputError({ message: `No run was found in ${paths.join(', ')}.` });
  return { runs, damaged };
}

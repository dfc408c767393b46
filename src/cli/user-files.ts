import {
  chmodSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../model/input-error.js';
import { decode } from '../source/decode.js';

const CAUSES = new Map([
  ['ENOENT', 'there is no such file'],
  ['EISDIR', 'it is a folder'],
  ['ENOTDIR', 'part of its path is a file'],
  ['EEXIST', 'part of its path is a file'],
  ['EACCES', 'permission is denied'],
  ['ENOSPC', 'the disk is full'],
]);

function refusal(verb: string, path: string, error: unknown): InputError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new InputError({ message: `Cannot ${verb} ${path}: ${CAUSES.get(code) ?? message}.` });
}

/** A file that the user named on the command line. */
export function readNamedFile(path: string): string {
  try {
    const { text, problem } = decode(readFileSync(path));
    if (text === undefined) throw new Error(problem);
    return text;
  } catch (error) {
    throw refusal('read', path, error);
  }
}

/** Writes beside the file and then renames, so that a failure never leaves half of it. */
export function writeAtomically(path: string, text: string): void {
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/stdout, must not be replaced.
    if (existing && !existing.isFile()) writeFileSync(path, text);
    else replace(existing ? realpathSync(path) : path, text, existing?.mode);
  } catch (error) {
    throw refusal('write', path, error);
  }
}

function replace(path: string, text: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${basename(path)}.${String(process.pid)}.tmp`);
  try {
    writeFileSync(draft, text, { flag: 'wx' });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

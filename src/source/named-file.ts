import { readFileSync } from 'node:fs';
import { InputError } from '../model/input-error.js';
import { decode } from './decode.js';

const CAUSES = new Map([
  ['ENOENT', 'there is no such file'],
  ['EISDIR', 'it is a folder'],
  ['ENOTDIR', 'part of its path is a file'],
  ['EEXIST', 'part of its path is a file'],
  ['EACCES', 'permission is denied'],
  ['ENOSPC', 'the disk is full'],
]);

export function fileError(verb: string, path: string, error: unknown): InputError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return new InputError({ message: `Cannot ${verb} ${path}: ${CAUSES.get(code) ?? message}.` });
}

/** A file that the user named by its path. */
export function readNamedFile(path: string): string {
  try {
    const { text, problem } = decode(readFileSync(path));
    if (text === undefined) throw new Error(problem);
    return text;
  } catch (error) {
    throw fileError('read', path, error);
  }
}

import { posix, resolve } from 'node:path';
import type { Files } from '../source/files.js';
import { pathWithin } from '../source/paths.js';

/** Joins path parts into the one spelling that `Files` uses, even when they leave the analysed folder and come back. */
export function joinPath(files: Files, ...parts: string[]): string {
  const joined = posix.join(...parts);
  if (!joined.startsWith('..')) return joined.replace(/(?<=.)\/$/, '');
  return relativePath(files, '.', joined);
}

/** The way from one folder to another path. */
export function relativePath(files: Files, from: string, to: string): string {
  return pathWithin(resolve(files.root, from), resolve(files.root, to)) || '.';
}

/** The folder and those around it, nearest first. They go past the analysed folder, which may be one package of a repository. */
export function foldersAround(files: Files, start: string): string[] {
  const folders = new Set<string>();
  let folder = start;
  while (!folders.has(folder)) {
    folders.add(folder);
    folder = joinPath(files, folder, '..');
  }
  return [...folders];
}

export function textOf(files: Files, path: string): string | undefined {
  return files.has(path) ? files.read(path).text : undefined;
}

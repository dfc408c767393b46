import { posix } from 'node:path';
import type { Storage } from './storage.js';

const MANIFESTS = ['package.json', 'deno.json', 'pyproject.toml', 'setup.py', 'requirements.txt'];

/** The analysed folder, or one with a manifest of its own. */
export function isPackageRoot(files: Pick<Storage, 'has'>, folder: string): boolean {
  return /^\.?$/.test(folder) || MANIFESTS.some((name) => files.has(posix.join(folder, name)));
}

import type { FileContent } from './files.js';

/** Where files are kept. Paths are normalised and relative to `root`, which is itself the empty path. */
export interface Storage {
  readonly root: string;
  /** The names of the folders that lead from the repository's root down to `root`. */
  readonly ancestry: readonly string[];
  /** Nothing, if the folder cannot be listed. */
  list(folder: string): readonly FolderEntry[] | undefined;
  has(path: string): boolean;
  read(path: string): FileContent;
}

export interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
  /** A link that leads out of the repository, and is not followed. */
  readonly leadsOut?: boolean;
}

export const NO_SUCH_FILE: FileContent = { problem: 'there is no such file' };

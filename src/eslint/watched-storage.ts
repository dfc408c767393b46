import { statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { Disk } from '../source/disk.js';
import type { FileContent } from '../source/files.js';
import type { FolderEntry, Storage } from '../source/storage.js';

/** What was learned of one path, while it had this stamp. */
interface Known {
  readonly stamp: string;
  entries?: FolderEntry[];
  exists?: boolean;
  content?: FileContent;
}

export interface UnsavedFile {
  readonly path: string;
  readonly text: string;
}

/** The disk, remembered between lint runs, so that an edit costs no second reading of the project. */
export class WatchedStorage implements Storage {
  readonly ancestry: readonly string[];
  readonly #disk: Disk;
  readonly #known = new Map<string, Known>();

  constructor(
    readonly root: string,
    private readonly config?: string,
  ) {
    this.#disk = new Disk(root, { config });
    this.ancestry = this.#disk.ancestry;
  }

  get size(): number {
    return this.#known.size;
  }

  list(folder: string): FolderEntry[] | undefined {
    return (this.#watch(folder).entries ??= this.#disk.list(folder));
  }

  has(path: string): boolean {
    return (this.#watch(path).exists ??= this.#disk.has(path));
  }

  read(path: string): FileContent {
    return (this.#watch(path).content ??= this.#disk.read(path));
  }

  /** Forgets whatever has changed on disk, and says whether anything has. */
  refresh(): boolean {
    const stale = [...this.#known].filter(([path, { stamp }]) => stamp !== this.#stampOf(path));
    for (const [path] of stale) this.#known.delete(path);
    return stale.length > 0;
  }

  /** The same folder, as it would be if the file were saved. */
  with({ path, text }: UnsavedFile): Storage {
    const edited = new Disk(this.root, { config: this.config, overlay: new Map([[path, text]]) });
    const holder = posix.dirname(path);
    return {
      root: this.root,
      ancestry: this.ancestry,
      list: (folder) => ((folder || '.') === holder ? edited : this).list(folder),
      has: (file) => (file === path ? edited : this).has(file),
      read: (file) => (file === path ? edited : this).read(file),
    };
  }

  #watch(path: string): Known {
    let known = this.#known.get(path);
    if (!known) this.#known.set(path, (known = { stamp: this.#stampOf(path) }));
    return known;
  }

  #stampOf(path: string): string {
    try {
      const stats = statSync(resolve(this.root, path), { throwIfNoEntry: false });
      return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(' ') : 'absent';
    } catch {
      return 'unreadable';
    }
  }
}

import { posix } from 'node:path';
import { decode } from './decode.js';
import { ProjectFiles } from './project-files.js';
import { NO_SUCH_FILE, type FolderEntry } from './storage.js';

function foldersOf(paths: Iterable<string>): Map<string, FolderEntry[]> {
  const folders = new Map<string, FolderEntry[]>([['', []]]);
  for (const path of paths) {
    const names = path.split('/');
    let folder = '';
    for (const [depth, name] of names.entries()) {
      const child = posix.join(folder, name);
      const isFolder = depth < names.length - 1;
      if (!folders.has(child)) folders.get(folder)?.push({ name, isFolder });
      if (isFolder && !folders.has(child)) folders.set(child, []);
      folder = child;
    }
  }
  return folders;
}

/** A project that exists only in memory. It is walked by the same rules as one on disk. */
export function filesInMemory(
  contents: Readonly<Record<string, string | Uint8Array>>,
  root = '/project',
): ProjectFiles {
  const byPath = new Map(
    Object.entries(contents).map(([path, content]) => [posix.normalize(path), content]),
  );
  const folders = foldersOf(byPath.keys());
  return new ProjectFiles({
    root,
    ancestry: [],
    list: (folder) => folders.get(folder) ?? [],
    has: (path) => byPath.has(path),
    read(path) {
      const content = byPath.get(path);
      return content === undefined ? NO_SUCH_FILE : decode(content);
    },
  });
}

import { failure, unless } from './failures.ts';
import type { FileSystem } from './file-system.ts';
import { joinPath, parentOf, splitPath } from './paths.ts';

export async function ensureFolder(fs: FileSystem, path: string): Promise<void> {
  const entry = await fs.stat(path);
  if (entry && !entry.isFolder) throw failure('not-a-folder', 'use the folder', path, 'it is a file');
  if (!entry) await unless('exists', fs.makeFolder(path));
}

/** Removes the folders between `path` and `top` that hold nothing. `path` must have been joined onto `top`. */
export async function removeEmptyParents(fs: FileSystem, path: string, top: string): Promise<void> {
  const shortest = splitPath(joinPath(top, '_')).route.length;
  for (let folder = parentOf(path); splitPath(folder).route.length >= shortest; folder = parentOf(folder)) {
    await fs.removeIfEmpty(folder);
    if (folder === parentOf(folder)) return;
  }
}

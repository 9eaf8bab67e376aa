import type { FileSettings } from '../../fs/file-system.ts';
import { splitList } from '../../fs/glob.ts';
import { locatePath } from '../../fs/mounts.ts';

/** Where a LOAD reads or a STORE writes: a path with a final slash, or the start that all the matches of a glob share. */
export type Place = string;

export function placesOf(location: string, isTableName: boolean, files: FileSettings): Place[] {
  if (isTableName) return [`table:${location.toLowerCase().replace(/^default\./, '')}/`];
  return splitList(location).map((written) => {
    const path = `${locatePath(written, files)}/`;
    const glob = path.search(/[*?[{\\]/);
    return glob < 0 ? path : path.slice(0, glob);
  });
}

/** Whether writing one could change what the other holds. It may say so where they only look alike. */
export const overlap = (some: readonly Place[], others: readonly Place[]): boolean =>
  some.some((a) => others.some((b) => a.startsWith(b) || b.startsWith(a)));

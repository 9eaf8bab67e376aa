import { DataError } from '../../diagnostics/errors.ts';
import { damagedZip, type Member } from './directory.ts';

export type Folder = Map<string, Folder | Member>;

/** What macOS adds when it zips a folder. */
const isClutter = (name: string): boolean => name === '__MACOSX' || name === '.DS_Store';

export function treeOf(path: string, members: Member[]): Folder {
  const root: Folder = new Map();
  for (const member of members) {
    const names = member.name.split('/').filter((name) => name !== '' && name !== '.');
    if (names.includes('..') || /^(\/.|[a-z]:)/i.test(member.name)) {
      throw new DataError('zip.unsafe', `"${path}" holds "${member.name}", a path that leads outside the zip`);
    }
    if (names.some(isClutter)) continue;
    const fileName = member.name.endsWith('/') ? undefined : names.pop();
    let folder = root;
    for (const name of names) {
      const child = folder.get(name) ?? new Map();
      if (!(child instanceof Map)) throw damagedZip(path, `"${name}" is both a file and a folder`);
      folder.set(name, child);
      folder = child;
    }
    if (fileName === undefined) continue;
    if (folder.has(fileName)) throw damagedZip(path, `it holds "${member.name}" twice`);
    folder.set(fileName, member);
  }
  return root;
}

function descend(folder: Folder, names: string[]): Folder | Member | undefined {
  let node: Folder | Member | undefined = folder;
  for (const name of names) node = node instanceof Map ? node.get(name) : undefined;
  return node;
}

/** A zip of one folder stands for that folder, so "t.zip" and "t.zip/t" are the same table. */
export function findIn(root: Folder, names: string[]): Folder | Member | undefined {
  let inner = root;
  for (let [only] = inner.values(); inner.size === 1 && only instanceof Map; [only] = inner.values()) inner = only;
  return descend(inner, names) ?? descend(root, names);
}

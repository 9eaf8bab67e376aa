import { failure } from '../failures.ts';
import type { Entry, FileSystem } from '../file-system.ts';
import { baseName, compareText, joinPath, splitPath } from '../paths.ts';
import { readOnly } from '../read-only.ts';
import type { Operation } from '../routed.ts';
import { type Member, readDirectory } from './directory.ts';
import { openMember } from './members.ts';
import { type Folder, findIn, treeOf } from './tree.ts';

const KEPT_DIRECTORIES = 16;

function entryOf(path: string, node: Folder | Member): Entry {
  return { name: baseName(path), path, isFolder: node instanceof Map, size: node instanceof Map ? 0 : node.size };
}

/** Shows zip files as read-only folders. Nothing is ever unpacked to disk. */
export class Archives {
  /** Takes located paths. */
  private readonly outer: FileSystem;
  private readonly trees = new Map<string, Folder>();

  constructor(outer: FileSystem) {
    this.outer = outer;
  }

  /** The file system for one call, if the path is a zip file or leads into one. */
  async enter(located: string, operation: Operation): Promise<FileSystem | undefined> {
    const { origin, route, query } = splitPath(located);
    for (const { index } of route.matchAll(/\.zip(?=\/|$)/gi)) {
      const end = index + '.zip'.length;
      const names = route.slice(end).split('/').slice(1);
      // The zip itself is moved, removed and copied as the file that it is.
      if (names.length === 0 && operation !== 'stat' && operation !== 'list') return undefined;
      const zip = await this.outer.stat(origin + route.slice(0, end) + query);
      if (zip && !zip.isFolder) return this.viewOf(zip, names);
    }
    return undefined;
  }

  private viewOf(zip: Entry, names: string[]): FileSystem {
    const find = async (): Promise<Folder | Member | undefined> => findIn(await this.treeOf(zip), names);
    const stat: FileSystem['stat'] = async (path) => {
      if (names.length === 0) return { ...zip, path, isFolder: true, isArchive: true };
      const node = await find();
      return node ? entryOf(path, node) : null;
    };
    const list: FileSystem['list'] = async (path) => {
      const node = await find();
      if (!(node instanceof Map)) throw failure(node ? 'not-a-folder' : 'missing', 'list', path);
      const entries = [...node].map(([name, child]) => entryOf(joinPath(path, name), child));
      return entries.sort((a, b) => compareText(a.name, b.name));
    };
    const open: FileSystem['open'] = async (path) => {
      const node = await find();
      if (!node || node instanceof Map) throw failure(node ? 'not-a-file' : 'missing', 'read', path);
      return openMember(this.outer, zip.path, node);
    };
    return readOnly({ stat, list, open }, 'what is inside a zip file cannot be changed');
  }

  private async treeOf({ path, size, modified }: Entry): Promise<Folder> {
    const version = `${size} ${modified} ${path}`;
    const known = this.trees.get(version);
    if (known) return known;
    const file = await this.outer.open(path);
    const tree = treeOf(path, await readDirectory(file, path).finally(() => file.close()));
    if (this.trees.size >= KEPT_DIRECTORIES) this.trees.clear();
    this.trees.set(version, tree);
    return tree;
  }
}

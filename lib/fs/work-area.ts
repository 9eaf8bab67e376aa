/*
 * Everything that is being written to FOLDER/NAME lives in one hidden sibling, so one call finds it:
 *
 *   FOLDER/.NAME.zebra-tmp/WRITER/new      the output, while it is written
 *                                /ready    the same, renamed once it is whole: the intent to overwrite
 *                                /old-N    what it has displaced
 *
 * A writer with both `ready` and `old-N` was between the two renames of a swap.
 */
import { platform } from '#platform';
import { failedBecause, unless } from './failures.ts';
import type { Access, Entry, FileSystem } from './file-system.ts';
import { baseName, isWebUrl, joinPath, parentOf } from './paths.ts';

export const READY = 'ready';
export const DISPLACED = 'old-';

const SUFFIX = '.zebra-tmp';
const WRITER_NAME = /^(\w+)-(\d+)-[a-z0-9]+$/;
/** Nothing tells whether a process on another machine still runs, so it gets longer than any write takes. */
const ABANDONED_AFTER_MS = 30 * 24 * 3600 * 1000;

export function workAreaOf(target: string): string {
  return joinPath(parentOf(target), `.${baseName(target)}${SUFFIX}`);
}

export function targetOfWorkArea(name: string): string | undefined {
  return name.startsWith('.') && name.endsWith(SUFFIX) ? name.slice(1, -SUFFIX.length) : undefined;
}

/** A unique name, from which `isAbandoned` can tell whether the writer is still at work. */
export function newWriterName(): string {
  return `${platform.processName()}-${Date.now()}-${Math.random().toString(36).slice(2).padEnd(1, '0')}`;
}

export function isAbandoned(writerName: string): boolean {
  const [, processName, started] = WRITER_NAME.exec(writerName) ?? [];
  if (!processName) return false;
  return !(platform.isRunning(processName) ?? Date.now() - Number(started) < ABANDONED_AFTER_MS);
}

/** Makes a folder of this writer's own. */
export async function enterWorkArea(fs: FileSystem, area: string, access?: Access): Promise<string> {
  const folder = joinPath(area, newWriterName());
  for (let tries = 1; ; tries++) {
    try {
      await fs.makeFolder(folder, access);
      return folder;
    } catch (error) {
      // Another writer, leaving, may remove the area just as this one enters.
      if (failedBecause(error, 'missing') && tries < 10) continue;
      await leaveWorkArea(fs, folder).catch(() => {});
      throw error;
    }
  }
}

/** Marks a folder as a killed writer's, although this process lives on. */
export function abandon(fs: FileSystem, folder: string): Promise<void> {
  return fs.rename(folder, joinPath(parentOf(folder), newWriterName().replace(/^\w+-\d+/, 'nobody-0')));
}

export async function leaveWorkArea(fs: FileSystem, folder: string): Promise<void> {
  // The intent goes first and at once, so that a half-removed output can never pass for a whole one.
  if (await fs.stat(joinPath(folder, READY))) {
    await unless('missing', fs.rename(joinPath(folder, READY), joinPath(folder, 'withdrawn')));
  }
  await fs.remove(folder);
  await fs.removeIfEmpty(parentOf(folder));
}

export async function writersIn(fs: FileSystem, path: string): Promise<Entry[] | undefined> {
  const area = await fs.stat(path);
  if (!area?.isFolder || area.isLink) return undefined;
  const entries = await unless('missing', fs.list(area.path));
  return entries?.filter(({ name, isFolder, isLink }) => isFolder && !isLink && WRITER_NAME.test(name));
}

/** Anyone may do this, even while the writer lives: it takes the loss of `ready` as success. */
async function finishSwap(fs: FileSystem, folder: string, target: string): Promise<void> {
  if (await fs.stat(target)) return;
  const entries = (await unless('missing', unless('denied', fs.list(folder)))) ?? [];
  const ready = entries.find(({ name, isLink }) => name === READY && !isLink);
  if (!ready || !entries.some(({ name }) => name.startsWith(DISPLACED))) return;
  await unless('missing', unless('exists', fs.rename(ready.path, target)));
  await fs.sync(parentOf(target));
}

/** Completes an overwrite that stopped between its two renames, and removes what killed writers left. */
export async function finishInterruptedSwap(fs: FileSystem, target: string): Promise<void> {
  const writers = isWebUrl(target) ? undefined : await writersIn(fs, workAreaOf(target));
  if (!writers) return;
  // Who is dead is settled first: a writer that died later might have begun a swap in the meantime.
  const abandoned = writers.filter(({ name }) => isAbandoned(name));
  for (const { path } of writers) await finishSwap(fs, path, target);
  // Leftovers are harmless, so a reader that may not remove them goes on.
  for (const { path } of abandoned) await leaveWorkArea(fs, path).catch(() => {});
  if (writers.length === 0) await fs.removeIfEmpty(workAreaOf(target)).catch(() => {});
}

import { createWriteStream, rmSync } from 'node:fs';
import { mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { FileError } from '../diagnostics/errors.ts';
import type { Entry } from '../fs/file-system.ts';

/**
 * Copies a stream to a private file for the length of `use`. Inference reads its input twice,
 * Parquet from the end, and threads from many offsets, none of which a pipe allows.
 */
export async function withSpooledInput<T>(
  stream: AsyncIterable<Uint8Array>,
  use: (file: Entry) => Promise<T>,
): Promise<T> {
  const refuse = (error: Error): never => {
    throw new FileError('file.spool', `cannot copy standard input to ${tmpdir()}: ${error.message}`, {
      help: 'set TMPDIR to a folder with room for it',
    });
  };
  const folder = await mkdtemp(join(tmpdir(), 'zebra-input-')).catch(refuse);
  const removeNow = (): void => rmSync(folder, { recursive: true, force: true });
  process.once('exit', removeNow);
  try {
    const path = join(folder, 'stdin');
    await pipeline(stream, createWriteStream(path, { mode: 0o600 })).catch(refuse);
    return await use({ name: 'stdin', path, isFolder: false, size: (await stat(path)).size });
  } catch (error) {
    if (error instanceof Error) error.message = error.message.replaceAll(join(folder, 'stdin'), 'standard input');
    throw error;
  } finally {
    process.off('exit', removeNow);
    await rm(folder, { recursive: true, force: true });
  }
}

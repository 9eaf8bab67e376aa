import { LimitError } from '../../diagnostics/errors.ts';
import type { Entry, FileSystem, WritableFile } from '../file-system.ts';

/** fflate writes no zip64. Some room is left for the headers. */
const MAX_BYTES = 2 ** 32 - 2 ** 26;
const MAX_FILES = 0xffff;
const COPY_BYTES = 4 * 2 ** 20;
const [UNIX, REGULAR_FILE] = [3, 0o100000];

async function filesOf(fs: FileSystem, folder: string, prefix = ''): Promise<Entry[]> {
  const found: Entry[][] = [];
  for (const entry of await fs.list(folder)) {
    const name = prefix + entry.name;
    found.push(entry.isFolder ? await filesOf(fs, entry.path, `${name}/`) : [{ ...entry, name }]);
  }
  return found.flat();
}

async function writeZip(fs: FileSystem, files: Entry[], output: WritableFile): Promise<void> {
  const { Zip, ZipPassThrough } = await import('fflate');
  const chunks: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });
  const drain = async (): Promise<void> => {
    for (const chunk of chunks.splice(0)) await output.write(chunk);
  };
  for (const { name, path, size, mode = 0o644 } of files) {
    const member = Object.assign(new ZipPassThrough(name), { os: UNIX, attrs: (REGULAR_FILE | mode) << 16 });
    zip.add(member);
    const file = await fs.open(path);
    try {
      for (let at = 0; at < size; at += COPY_BYTES) {
        member.push(await file.read(at, Math.min(COPY_BYTES, size - at)));
        await drain();
      }
    } finally {
      await file.close();
    }
    member.push(new Uint8Array(), true);
  }
  zip.end();
  await drain();
}

/** Blocks are compressed already, so files are only stored, and can then be read by ranges. */
export async function packFolder(fs: FileSystem, folder: string, zipPath: string): Promise<void> {
  const files = await filesOf(fs, folder);
  if (files.length > MAX_FILES || files.reduce((total, { size }) => total + size, 0) > MAX_BYTES) {
    throw new LimitError('zip.too-large', 'a zipped table is limited to 4 GB and 65,535 files', {
      help: 'write the table to a folder',
    });
  }
  // One file cannot keep each group's owner and mode, so a table with a secured group is its writer's alone.
  const isSecured = files.some(({ mode = 0o644 }) => (mode & 0o044) !== 0o044);
  const output = await fs.create(zipPath, isSecured ? { mode: 0o600 } : undefined);
  await writeZip(fs, files, output).finally(() => output.close());
}

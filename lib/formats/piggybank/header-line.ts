import type { FileSystem } from '../../fs/file-system.ts';
import { compareBytes } from '../../vector/arrays.ts';
import { CR, LF } from '../text/bytes.ts';
import { readChunks, wholeFile } from '../text/chunks.ts';
import type { TextFile } from '../text/text-file.ts';

/** Piggybank's loaders skip the first line of their input, and every other line that equals it. */
export async function firstLine(fs: FileSystem, files: TextFile[]): Promise<number[] | undefined> {
  for (const file of files) {
    for await (const { data } of readChunks(fs, wholeFile(file))) {
      const end = data.findIndex((byte) => byte === LF || byte === CR);
      return Array.from(data.subarray(0, end < 0 ? undefined : end));
    }
  }
  return undefined;
}

export function headerTest(line: number[] | undefined): (data: Uint8Array, start: number, end: number) => boolean {
  const header = Uint8Array.from(line ?? []);
  return (data, start, end) =>
    line !== undefined &&
    end - start === header.length &&
    compareBytes(data, start, end, header, 0, header.length) === 0;
}

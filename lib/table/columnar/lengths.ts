/* The ranges of text and of lists, stored as their lengths. */
import { malformed } from '../../tfile/byte-reader.ts';
import type { BytesVector, ListVector } from '../../vector/vector.ts';
import { readInts, writeInts } from './ints.ts';
import type { PageReader, PageWriter } from './page.ts';
import { scratchInts } from './scratch.ts';

/** Returns the sum of the lengths. */
export function writeLengths(page: PageWriter, { starts, ends, length }: BytesVector | ListVector): number {
  const lengths = scratchInts(length);
  let total = 0;
  for (let row = 0; row < length; row++) {
    lengths[row] = ends[row] - starts[row];
    total += lengths[row];
  }
  writeInts(page, lengths);
  return total;
}

/** Fills `offsets`, which has one more entry than there are rows. */
export function readOffsets(page: PageReader, offsets: Int32Array): Int32Array {
  readInts(page, offsets.length - 1, null, offsets.subarray(1));
  let total = 0;
  let signs = 0;
  offsets[0] = 0;
  for (let i = 1; i < offsets.length; i++) {
    total = (total + offsets[i]) | 0;
    signs |= offsets[i] | total;
    offsets[i] = total;
  }
  if (signs < 0) throw malformed('a page holds an impossible length');
  return offsets;
}

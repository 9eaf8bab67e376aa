/* The ranges of text and of lists, stored as their lengths. */

import { malformed } from '../../tfile/byte-reader.ts';
import { rowRange } from '../../vector/arrays.ts';
import { rowLoop } from '../../vector/generate.ts';
import type { BytesVector, ListVector } from '../../vector/vector.ts';
import { readInts, writeInts } from './ints.ts';
import type { PageReader, PageWriter } from './page.ts';
import { scratchInts } from './scratch.ts';

const findLengths = rowLoop<[Int32Array, Int32Array, Int32Array]>(
  'findLengths',
  'starts, ends, lengths',
  'const length = (ends[i] - starts[i]) | 0; lengths[i] = length; carry += length;',
);

/** Returns the sum of the lengths. */
export function writeLengths(page: PageWriter, { starts, ends, length }: BytesVector | ListVector): number {
  const lengths = scratchInts(length);
  const total = findLengths(length, starts, ends, lengths);
  writeInts(page, lengths);
  return total;
}

/** The total, which stays negative once a length is or it overflows. */
const addUp = rowLoop<[Int32Array]>(
  'addUp',
  'lengths',
  'lengths[i] = carry = (carry + lengths[i]) | ((carry | lengths[i]) >> 31);',
);

/** Fills `offsets`, which has one more entry than the leading rows that are wanted, of the `count` stored. */
export function readOffsets(page: PageReader, offsets: Int32Array, count = offsets.length - 1): Int32Array {
  const wanted = offsets.length - 1;
  readInts(page, count, wanted < count ? rowRange(0, wanted) : null, offsets.subarray(1));
  offsets[0] = 0;
  if (addUp(offsets.length, offsets) < 0) throw malformed('a page holds an impossible length');
  return offsets;
}

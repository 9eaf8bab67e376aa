import { adjoins } from './compact.ts';
import { rowLoop } from './generate.ts';
import type { TextVector } from './vector.ts';

// Neither sum is cut to 32 bits: ranges may overlap, and add up to more than any array holds.
const sumLengths = rowLoop<[Int32Array, Int32Array]>('sumLengths', 'starts, ends', 'carry += ends[i] - starts[i];');

const sumEntryLengths = rowLoop<[Int32Array, Int32Array, Int32Array]>(
  'sumEntryLengths',
  'codes, starts, ends',
  'const code = codes[i]; carry += ends[code] - starts[code];',
);

/** The total length of every row's range, null or not. */
export function textSize(vector: TextVector): number {
  const { length } = vector;
  if (vector.kind === 'dictionary')
    return sumEntryLengths(length, vector.codes, vector.entries.starts, vector.entries.ends);
  const { starts, ends } = vector;
  return length > 0 && adjoins(vector) ? ends[length - 1] - starts[0] : sumLengths(length, starts, ends);
}

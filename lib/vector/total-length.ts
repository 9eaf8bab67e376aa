import { adjoins } from './compact.ts';
import { rowLoop } from './generate.ts';
import type { ListVector, TextVector } from './vector.ts';

/** Ranges may overlap and add up to more than 32 bits hold, so a large sum moves into `excess`. */
const ADD_LENGTH = 'carry += ends[k] - starts[k]; if (carry > 0x3fffffff) { excess[0] += carry; carry = 0; }';

const sumLengths = rowLoop<[Int32Array, Int32Array, Float64Array]>(
  'sumLengths',
  'starts, ends, excess',
  `const k = i; ${ADD_LENGTH}`,
);

const sumEntryLengths = rowLoop<[Int32Array, Int32Array, Int32Array, Float64Array]>(
  'sumEntryLengths',
  'codes, starts, ends, excess',
  `const k = codes[i]; ${ADD_LENGTH}`,
);

/** The total length of every row's range, null or not. */
export function totalLength(vector: TextVector | ListVector): number {
  const [{ length }, excess] = [vector, new Float64Array(1)];
  if (vector.kind === 'dictionary') {
    return sumEntryLengths(length, vector.codes, vector.entries.starts, vector.entries.ends, excess) + excess[0];
  }
  const { starts, ends } = vector;
  return length > 0 && adjoins(vector)
    ? ends[length - 1] - starts[0]
    : sumLengths(length, starts, ends, excess) + excess[0];
}

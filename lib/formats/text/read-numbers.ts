import { viewOf, wordsOf } from '../../vector/arrays.ts';
import { type RowLoop, rowLoop } from '../../vector/generate.ts';
import type { Long } from '../../vector/value.ts';
import { type BytesVector, fixedVector, isNull, type Vector } from '../../vector/vector.ts';
import { withNull } from './bytes.ts';
import { readDouble, readInt, readLong, readWideLong } from './plain-numbers.ts';

/*
 * Tight loops read the plain spellings, which mean the same in every format. Each leaves the rest,
 * nulls included, in a list of rows for the format's own rules.
 */

export type NumberKind = 'int' | 'long' | 'float' | 'double';

export const isNumberKind = (kind: string): kind is NumberKind => kind in LOOPS;

/** The value of a row that is not null and not plainly spelt, or null if it has none. */
export type ReadOdd = (row: number) => Long | null;

type Loop = RowLoop<[DataView, Int32Array, Int32Array, Uint8Array | null, Int32Array | Float64Array, Int32Array]>;

/** Lists in `odd` the rows that it leaves, and gives their number. */
function loopOf(name: string, read: typeof readInt | typeof readLong): Loop {
  const body =
    'if ((valid !== null && valid[i] === 0) || !read(view, starts[i], ends[i], values, i)) odd[carry++] = i;';
  return rowLoop(name, 'view, starts, ends, valid, values, odd', body, { read });
}

const readDoubles = loopOf('readDoubles', readDouble);
const LOOPS = {
  int: loopOf('readInts', readInt),
  long: loopOf('readLongs', readLong),
  float: readDoubles,
  double: readDoubles,
};

/** Fills in the rows of `wide` that were read as doubles. */
function addSafeLongs(values: Float64Array, wide: BigInt64Array): BigInt64Array {
  const words = wordsOf(wide);
  for (let row = 0; row < values.length; row++) {
    if (values[row] === 0) continue;
    words[2 * row] = values[row];
    words[2 * row + 1] = Math.floor(values[row] / 2 ** 32);
  }
  return wide;
}

let oddRows = new Int32Array(0);

export function readNumbers(text: BytesVector, kind: NumberKind, readOdd: ReadOdd): Vector {
  const { starts, ends, length } = text;
  if (oddRows.length < length) oddRows = new Int32Array(length);
  const view = viewOf(text.data);
  const values = kind === 'int' ? new Int32Array(length) : new Float64Array(length);
  const count = LOOPS[kind](length, view, starts, ends, text.valid, values, oddRows);
  const room = new BigInt64Array(kind === 'long' && count > 0 ? length : 0);
  const words = wordsOf(room);
  let isWide = false;
  let valid: Uint8Array | null = null;
  for (let i = 0; i < count; i++) {
    const row = oddRows[i];
    values[row] = 0;
    if (isNull(text, row)) valid = withNull(valid, length, row);
    else if (kind === 'long' && readWideLong(view, starts[row], ends[row], words, row)) isWide = true;
    else {
      const value = readOdd(row);
      if (value === null) valid = withNull(valid, length, row);
      else if (typeof value === 'number') values[row] = value;
      else [room[row], isWide] = [value, true];
    }
  }
  if (values instanceof Int32Array) return fixedVector('int', values, valid);
  if (kind === 'float') return fixedVector('float', new Float32Array(values), valid);
  if (kind === 'double') return fixedVector('double', values, valid);
  return isWide ? fixedVector('wideLong', addSafeLongs(values, room), valid) : fixedVector('long', values, valid);
}

import type { DataReader } from 'hyparquet';
import { readVarInt } from 'hyparquet/src/thrift.js';

// Levels and dictionary codes are stored as runs: one value repeated, or groups of eight packed values.

export const bitWidthOf = (largest: number): number => 32 - Math.clz32(largest);

/** Up to four bytes, as far as there are any: the last group may be cut short. */
function wordAt(view: DataView, at: number): number {
  if (at + 4 <= view.byteLength) return view.getInt32(at, true);
  let word = 0;
  for (let i = at; i < view.byteLength; i++) word |= view.getUint8(i) << (8 * (i - at));
  return word;
}

function unpack(view: DataView, offset: number, width: number, values: Int32Array, start: number, end: number): void {
  if (offset + ((end - start) * width) / 8 > view.byteLength) throw new Error('a page ends too early');
  const mask = 2 ** width - 1;
  for (let i = start, at = offset, shift = 0; i < end; i++) {
    let bits = wordAt(view, at) >>> shift;
    if (shift + width > 32) bits |= wordAt(view, at + 4) << (32 - shift);
    values[i] = bits & mask;
    at += (shift + width) >> 3;
    shift = (shift + width) & 7;
  }
}

export function readRuns(view: DataView, width: number, count: number): Int32Array {
  const [values, reader]: [Int32Array, DataReader] = [new Int32Array(count), { view, offset: 0 }];
  for (let done = 0; done < count && width > 0; ) {
    const header = readVarInt(reader);
    const length = header >>> 1;
    const end = Math.min(count, done + (header & 1 ? length * 8 : length));
    if (header & 1) {
      unpack(view, reader.offset, width, values, done, end);
      reader.offset += length * width;
    } else {
      values.fill(wordAt(view, reader.offset) & (2 ** width - 1), done, end);
      reader.offset += (width + 7) >> 3;
    }
    done = end;
  }
  return values;
}

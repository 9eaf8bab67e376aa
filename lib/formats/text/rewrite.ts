import { viewOf } from '../../vector/arrays.ts';
import { checkExtent } from '../../vector/compact.ts';
import { plainText } from '../../vector/take.ts';
import { type BytesVector, dictionaryVector, packedBytesVector, type TextVector } from '../../vector/vector.ts';
import { SPACE, zeroBytes } from './bytes.ts';

/** Whether a value holds a control character, `first` or `second`. Most text has none, and needs no escaping. */
export function hasSpecialBytes({ data, starts, ends }: BytesVector, first: number, second: number): boolean {
  const view = viewOf(data);
  const a = Math.imul(first, 0x0101_0101);
  const b = Math.imul(second, 0x0101_0101);
  for (let row = 0; row < starts.length; row++) {
    const end = ends[row];
    if (end - starts[row] < 4) {
      for (let at = starts[row]; at < end; at++)
        if (data[at] < SPACE || data[at] === first || data[at] === second) return true;
      continue;
    }
    let found = 0;
    for (let at = starts[row]; at < end; at += 4) {
      const word = view.getInt32(Math.min(at, end - 4), true);
      found |= ((word - 0x2020_2020) & ~word) | zeroBytes(word ^ a) | zeroBytes(word ^ b);
    }
    if ((found & 0x8080_8080) !== 0) return true;
  }
  return false;
}

/** Writes the new form of a row's value at `at`, and returns where it ends. */
export type Rewrite = (row: number, out: Uint8Array, at: number) => number;

/** New text for each value that is not null. It may take `growth` bytes for each old one, and four more. */
export function rewriteText(
  { starts, ends, valid, length }: BytesVector,
  growth: number,
  rewrite: Rewrite,
): BytesVector {
  let room = 4 * length;
  for (let row = 0; row < length; row++) room += growth * (ends[row] - starts[row]);
  checkExtent(room);
  const [out, offsets] = [new Uint8Array(room), new Int32Array(length + 1)];
  for (let row = 0; row < length; row++) {
    offsets[row + 1] = valid !== null && valid[row] === 0 ? offsets[row] : rewrite(row, out, offsets[row]);
  }
  return packedBytesVector(out.subarray(0, offsets[length]), offsets, valid);
}

/** Changes each value, or each entry of a dictionary if those are fewer. */
export function changeText(vector: TextVector, change: (text: BytesVector) => BytesVector): TextVector {
  if (vector.kind === 'bytes' || vector.entries.length > vector.length) return change(plainText(vector));
  return dictionaryVector(change(vector.entries), vector.codes, vector.valid);
}

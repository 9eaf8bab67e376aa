import { compareBytes, viewOf } from '../../vector/arrays.ts';
import { take, takeInts } from '../../vector/take.ts';
import { type BytesVector, type DictionaryVector, dictionaryVector, type TextVector } from '../../vector/vector.ts';

function hashOf(view: DataView, start: number, end: number): number {
  let [hash, at] = [end - start, start];
  for (; at + 4 <= end; at += 4) hash = Math.imul(hash ^ (hash >>> 15) ^ view.getInt32(at, true), 0x9e3779b1);
  for (; at < end; at++) hash = Math.imul(hash ^ view.getUint8(at), 0x9e3779b1);
  return hash;
}

function distinctValues(vector: BytesVector, most: number): DictionaryVector | undefined {
  const { data, starts, ends, length } = vector;
  const shift = Math.clz32(most * 2);
  const [slots, firstRows, codes] = [new Int32Array(2 ** (32 - shift)), new Int32Array(most), new Int32Array(length)];
  const view = viewOf(data);
  let count = 0;
  for (let row = 0; row < length; row++) {
    let slot = hashOf(view, starts[row], ends[row]) >>> shift;
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const first = firstRows[slots[slot] - 1];
      if (compareBytes(data, starts[first], ends[first], data, starts[row], ends[row]) === 0) break;
    }
    if (slots[slot] === 0) {
      if (count === most) return undefined;
      firstRows[count++] = row;
      slots[slot] = count;
    }
    codes[row] = slots[slot] - 1;
  }
  return dictionaryVector(take(vector, firstRows.subarray(0, count)), codes, null);
}

/** The values as codes into entries that do not repeat, if they repeat enough for that to pay. */
export function withDictionary(values: TextVector): DictionaryVector | undefined {
  const most = Math.max(1, values.length >> 3);
  if (values.kind === 'bytes') return distinctValues(values, most);
  const entries = distinctValues(values.entries, most);
  return entries && dictionaryVector(entries.entries, takeInts(entries.codes, values.codes), null);
}

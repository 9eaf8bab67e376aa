import type { DataType } from '../../schema/types.ts';
import { viewOf } from '../../vector/arrays.ts';
import { plainText, takeInts } from '../../vector/take.ts';
import { type BytesVector, isFixed, type TextVector, type Vector } from '../../vector/vector.ts';
import { keyForm } from './key-form.ts';
import { clearNulls, numberWords } from './number-words.ts';

export function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashBytes({ data, starts, ends, length }: BytesVector): Int32Array {
  const [view, hashes] = [viewOf(data), new Int32Array(length)];
  for (let row = 0; row < length; row++) {
    const start = starts[row];
    const end = ends[row];
    let hash = Math.imul(end - start, 0x85ebca6b);
    if (end - start >= 4) {
      for (let at = start; at < end - 4; at += 4) hash = mix(hash, view.getInt32(at, true));
      hash = mix(hash, view.getInt32(end - 4, true));
    } else {
      for (let at = start; at < end; at++) hash = mix(hash, data[at]);
    }
    hashes[row] = mix(hash, 0);
  }
  return hashes;
}

function hashText(vector: TextVector): Int32Array {
  if (vector.kind === 'bytes' || vector.entries.length > vector.length) return hashBytes(plainText(vector));
  return takeInts(hashBytes(vector.entries), vector.codes);
}

/** A hash of each row's key that is the same on every thread and machine. Each seed splits keys anew. */
export function hashKeys(
  columns: readonly Vector[],
  types: readonly DataType[],
  length: number,
  seed: number,
): Int32Array {
  const hashes = new Int32Array(length).fill(mix(seed, 0x2545f491));
  columns.forEach((column, i) => {
    const form = keyForm(column, types[i]);
    for (const word of isFixed(form) ? numberWords(form) : [hashText(form)]) {
      const words = clearNulls(word, form.valid);
      for (let row = 0; row < length; row++) hashes[row] = mix(mix(hashes[row], words[row]), seed);
    }
  });
  return hashes;
}

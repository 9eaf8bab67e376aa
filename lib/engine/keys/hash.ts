import type { DataType } from '../../schema/types.ts';
import { hashBytes, mix } from '../../vector/hash-bytes.ts';
import { plainText, takeInts } from '../../vector/take.ts';
import { isFixed, type TextVector, type Vector } from '../../vector/vector.ts';
import { keyForm } from './key-form.ts';
import { clearNulls, numberWords } from './number-words.ts';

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

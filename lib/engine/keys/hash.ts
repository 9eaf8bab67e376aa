import type { DataType } from '../../schema/types.ts';
import { generated, repeated } from '../../vector/generate.ts';
import { hashBytes, mix } from '../../vector/hash-bytes.ts';
import { plainText, takeInts } from '../../vector/take.ts';
import { type Batch, isFixed, type TextVector, type Vector } from '../../vector/vector.ts';
import { keyForm } from './key-form.ts';
import { clearNulls, numberWords } from './number-words.ts';

type HashPartitions = (words: Int32Array[], count: number, seed: number, partitions: Int32Array) => Int32Array;

function hashText(vector: TextVector): Int32Array {
  if (vector.kind === 'bytes' || vector.entries.length > vector.length) return hashBytes(plainText(vector));
  return takeInts(hashBytes(vector.entries), vector.codes);
}

function wordsOfKey(column: Vector, type: DataType): Int32Array[] {
  const form = keyForm(column, type);
  return (isFixed(form) ? numberWords(form) : [hashText(form)]).map((word) => clearNulls(word, form.valid));
}

/** For each key, a number below `count` that is the same on every thread and machine. Each seed splits keys anew. */
export function hashPartitions(
  { columns, length }: Batch,
  types: readonly DataType[],
  count: number,
  seed: number,
): Int32Array {
  const words = columns.flatMap((column, i) => wordsOfKey(column, types[i]));
  const source = `return function hashPartitions(words, count, seed, partitions) {
    const ${repeated(words.length, (i) => `column${i} = words[${i}]`, ', ')};
    for (let row = 0; row < partitions.length; row++) {
      let hash = seed;
      ${repeated(words.length, (i) => `hash = mix(hash, column${i}[row]);`)}
      partitions[row] = Math.imul(mix(hash, seed) >>> 16, count) >>> 16;
    }
    return partitions;
  }`;
  return generated<HashPartitions>(source, { mix })(words, count, mix(seed, 0x2545f491), new Int32Array(length));
}

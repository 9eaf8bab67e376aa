/* Finding the distinct values of a column, and guessing beforehand whether they are few. */

import { malformed } from '../../tfile/byte-reader.ts';
import { rowLoop } from '../../vector/generate.ts';
import { mix } from '../../vector/hash-bytes.ts';
import { widthOf } from './bit-packing.ts';
import { scratchInts } from './scratch.ts';

const MIN_SAMPLE = 256;
const ROWS_PER_SAMPLE = 24;

/** Row i has the value of row `firsts[codes[i]]`. Both arrays are scratch. */
interface Distinct {
  firsts: Int32Array;
  codes: Int32Array;
}

/** Open addressing, at most half full. A slot holds a code plus one. */
export const emptySlots = (count: number): Int32Array => scratchInts(2 << widthOf(count - 1)).fill(0);

/** For 32-bit values, pass the same array twice. */
export function distinctWords(low: Int32Array, high: Int32Array): Distinct {
  const [slots, firsts, codes] = [emptySlots(low.length), scratchInts(low.length), scratchInts(low.length)];
  const mask = slots.length - 1;
  let size = 0;
  for (let row = 0; row < low.length; row++) {
    let slot = mix(Math.imul(high[row], 0x85ebca6b) >> 7, low[row]) & mask;
    let code = slots[slot] - 1;
    while (code >= 0 && (low[firsts[code]] !== low[row] || high[firsts[code]] !== high[row])) {
      slot = (slot + 1) & mask;
      code = slots[slot] - 1;
    }
    if (code < 0) {
      code = size++;
      firsts[code] = row;
      slots[slot] = size;
    }
    codes[row] = code;
  }
  return { firsts: firsts.subarray(0, size), codes };
}

/** One row from each stretch of a column, at no fixed place, so that data with a period cannot hide. */
export function sampleRows(count: number, rowsPerSample = ROWS_PER_SAMPLE): Int32Array {
  const stretch = Math.max(1, Math.min(rowsPerSample, Math.floor(count / MIN_SAMPLE)));
  const rows = scratchInts(Math.floor(count / stretch));
  for (let i = 0; i < rows.length; i++) rows[i] = i * stretch + ((mix(mix(i, 1), 2) >>> 1) % stretch);
  return rows;
}

/** About how many distinct values `count` rows have, from how many a sample met once and twice (Chao's estimate). */
export function estimateDistinct(codes: Int32Array, seen: number, count: number): number {
  const times = scratchInts(seen).fill(0);
  for (let i = 0; i < codes.length; i++) times[codes[i]]++;
  let once = 0;
  let twice = 0;
  for (let code = 0; code < times.length; code++) {
    if (times[code] === 1) once++;
    else if (times[code] === 2) twice++;
  }
  if (once === 0) return seen;
  const unseen = (once * once) / (2 * twice + 1);
  const chances = ((count - codes.length) * once) / codes.length;
  return seen + unseen * (1 - Math.exp(-chances / unseen));
}

const signsOf = rowLoop<[Int32Array, number]>('signsOf', 'codes, last', 'carry |= codes[i] | (last - codes[i]);');

/** The same for a sample of words. */
export function estimateDistinctWords(low: Int32Array, high: Int32Array, count: number): number {
  const { firsts, codes } = distinctWords(low, high);
  return estimateDistinct(codes, firsts.length, count);
}

/** Checks that every code is from 0 to `size - 1`. */
export function checkCodes(codes: Int32Array, size: number): Int32Array {
  if (signsOf(codes.length, codes, size - 1) < 0) throw malformed('a page has a code that is not in its dictionary');
  return codes;
}

/* Any 64-bit values, as their two halves. Longs and doubles fall back on this. */
import { unzip } from '../../vector/arrays.ts';
import { rowLoop } from '../../vector/generate.ts';
import { checkCodes, distinctWords, estimateDistinctWords, sampleRows } from './distinct.ts';
import { dictionaryCost, gatherInts, readInts, writeCodes, writeInts } from './ints.ts';
import type { PageReader, PageWriter, Picks } from './page.ts';
import { scratchInts } from './scratch.ts';

export interface Halves {
  low: Int32Array;
  high: Int32Array;
}

/** Codes must take less than this many bits a value, with their dictionary. */
const MAX_DICTIONARY_BITS = 40;

export function splitWords(words: Int32Array): Halves {
  const [low, high] = [scratchInts(words.length / 2), scratchInts(words.length / 2)];
  unzip(low.length, words, low, high);
  return { low, high };
}

const zip = rowLoop<[Int32Array, Int32Array, Int32Array]>(
  'zip',
  'low, high, words',
  'words[2 * i] = low[i]; words[2 * i + 1] = high[i];',
);

export function joinWords({ low, high }: Halves): ArrayBuffer {
  const words = new Int32Array(low.length * 2);
  zip(low.length, low, high, words);
  return words.buffer;
}

const gather = ({ low, high }: Halves, picks: Int32Array): Halves => ({
  low: gatherInts(low, picks),
  high: gatherInts(high, picks),
});

function repeatsEnough(halves: Halves): boolean {
  const count = halves.low.length;
  const sample = gather(halves, sampleRows(count));
  const distinct = estimateDistinctWords([sample.low, sample.high], count);
  return dictionaryCost(distinct, count, 64) < MAX_DICTIONARY_BITS;
}

export function writeWords(page: PageWriter, halves: Halves): void {
  const distinct = repeatsEnough(halves) ? distinctWords(halves.low, halves.high) : undefined;
  const { low, high } = distinct ? gather(halves, distinct.firsts) : halves;
  page.vint(distinct ? low.length : 0);
  writeInts(page, low);
  writeInts(page, high);
  if (distinct) writeCodes(page, distinct.codes, low.length);
}

/** The halves are scratch. */
export function readWords(page: PageReader, count: number, picks: Picks): Halves {
  const size = page.count(count, 0);
  if (size === 0) return { low: readInts(page, count, picks), high: readInts(page, count, picks) };
  const entries = { low: readInts(page, size, null), high: readInts(page, size, null) };
  return gather(entries, checkCodes(readInts(page, count, picks), size));
}

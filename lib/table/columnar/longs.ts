/* 64-bit integers: as 32-bit distances from a base or from each other where they are close, else as halves. */

import { malformed } from '../../tfile/byte-reader.ts';
import { wordsOf } from '../../vector/arrays.ts';
import { type RowLoop, rowLoop } from '../../vector/generate.ts';
import { takeDoubles } from '../../vector/take.ts';
import { readInts, writeInts } from './ints.ts';
import { type PageReader, type PageWriter, type Picks, unknownEncoding } from './page.ts';
import { scratchDoubles, scratchInts } from './scratch.ts';
import { type Halves, joinWords, readWords, splitWords, writeWords } from './words.ts';

const [OFFSETS, STEPS, WORDS] = [0, 1, 2];

/** Adding any 32-bit integer to a number below this gives a safe integer. */
const NEAR_LIMIT = 2 ** 52;

const HIGH_UNIT = 2 ** 32;

/** Gives 1 if a distance does not fit. */
const subtractBase = rowLoop<[Float64Array, Int32Array]>(
  'subtractBase',
  'values, offsets',
  'const offset = values[i] - values[0]; offsets[i] = offset; if ((offset | 0) !== offset) carry = 1;',
);

/** Each value's distance from the first, unless one is too far. */
function offsetsOf(values: Float64Array): Int32Array | undefined {
  const offsets = scratchInts(values.length);
  return subtractBase(values.length, values, offsets) === 0 ? offsets : undefined;
}

/** Each value's distance from the one before, unless one is too far. The first is left out. */
function stepsOf(values: Float64Array): Int32Array | undefined {
  const steps = scratchInts(values.length - 1);
  for (let i = 0; i < steps.length; i++) {
    const step = values[i + 1] - values[i];
    if ((step | 0) !== step || Math.abs(values[i + 1]) >= NEAR_LIMIT) return undefined;
    steps[i] = step;
  }
  return steps;
}

function halvesOf(values: Float64Array): Halves {
  const [low, high] = [scratchInts(values.length), scratchInts(values.length)];
  for (let i = 0; i < values.length; i++) {
    high[i] = Math.floor(values[i] / HIGH_UNIT);
    low[i] = values[i] - high[i] * HIGH_UNIT;
  }
  return { low, high };
}

export function writeLongs(page: PageWriter, values: Float64Array | BigInt64Array): void {
  if (values instanceof BigInt64Array) {
    writeWords(page.vint(WORDS), splitWords(wordsOf(values)));
    return;
  }
  const first = values[0];
  const isNear = Math.abs(first) < NEAR_LIMIT;
  const offsets = isNear ? offsetsOf(values) : undefined;
  const distances = offsets ?? (isNear ? stepsOf(values) : undefined);
  if (distances) writeInts(page.vint(offsets ? OFFSETS : STEPS).i64(first), distances);
  else writeWords(page.vint(WORDS), halvesOf(values));
}

function checkNear(value: number): number {
  if (Math.abs(value) >= NEAR_LIMIT) throw malformed('a page holds a number that is out of range');
  return value;
}

type Rebase = RowLoop<[offsets: Int32Array, base: number, unit: number, values: Float64Array]>;

const addBase: Rebase = rowLoop('addBase', 'offsets, base, unit, values', 'values[i] = base + offsets[i];');
const addBaseAndDivide: Rebase = rowLoop(
  'addBaseAndDivide',
  'offsets, base, unit, values',
  'values[i] = (base + offsets[i]) / unit;',
);

function readOffsets(page: PageReader, count: number, picks: Picks, unit: number): Float64Array {
  const base = checkNear(page.i64());
  const offsets = readInts(page, count, picks);
  const values = new Float64Array(offsets.length);
  (unit === 1 ? addBase : addBaseAndDivide)(values.length, offsets, base, unit, values);
  return values;
}

function readSteps(page: PageReader, count: number, picks: Picks): Float64Array {
  const values = picks ? scratchDoubles(count) : new Float64Array(count);
  let value = checkNear(page.i64());
  const steps = readInts(page, count - 1, null);
  values[0] = value;
  for (let i = 0; i < steps.length; i++) {
    value = checkNear(value + steps[i]);
    values[i + 1] = value;
  }
  return picks ? takeDoubles(values, picks) : values;
}

function fromHalves(halves: Halves): Float64Array | BigInt64Array {
  const { low, high } = halves;
  const values = scratchDoubles(low.length);
  for (let i = 0; i < values.length; i++) {
    values[i] = high[i] * HIGH_UNIT + (low[i] >>> 0);
    if (Math.abs(values[i]) > Number.MAX_SAFE_INTEGER) return new BigInt64Array(joinWords(halves));
  }
  return values.slice();
}

function readEncoded(page: PageReader, encoding: number, count: number, picks: Picks): Float64Array | BigInt64Array {
  if (encoding === OFFSETS) return readOffsets(page, count, picks, 1);
  if (encoding === STEPS) return readSteps(page, count, picks);
  if (encoding === WORDS) return fromHalves(readWords(page, count, picks));
  throw unknownEncoding();
}

/** Doubles, if every value that is read is a safe integer. */
export const readLongs = (page: PageReader, count: number, picks: Picks): Float64Array | BigInt64Array =>
  readEncoded(page, page.vint(), count, picks);

/** Safe integers, each divided by `unit`. */
export function readFractions(page: PageReader, count: number, picks: Picks, unit: number): Float64Array {
  const encoding = page.vint();
  if (encoding === OFFSETS) return readOffsets(page, count, picks, unit);
  const values = readEncoded(page, encoding, count, picks);
  if (values instanceof BigInt64Array) throw malformed('a page holds a number that is out of range');
  for (let i = 0; i < values.length; i++) values[i] /= unit;
  return values;
}

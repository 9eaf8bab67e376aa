/*
 * Floats and doubles. Most were once short decimals, and are stored as whole numbers of tenths,
 * hundredths and so on, if dividing gives every one of them back exactly. Others keep their bits.
 */
import { wordsOf } from '../../vector/arrays.ts';
import { readInts, writeInts } from './ints.ts';
import { readFractions, writeLongs } from './longs.ts';
import { type PageReader, type PageWriter, type Picks, unknownEncoding } from './page.ts';
import { scratchDoubles } from './scratch.ts';
import { joinWords, readWords, splitWords, writeWords } from './words.ts';

const [BITS, DECIMAL] = [0, 1];

const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

/** Past these, the whole numbers would take about as much room as the bits. */
const MAX_SCALED_FLOAT = 2 ** 24;
const MAX_SCALED_DOUBLE = 2 ** 48;

/** Fills `scaled`, and returns whether the values can be had back from it. */
function scale(values: Float64Array, factor: number, isFloat: boolean, scaled: Float64Array): boolean {
  const limit = isFloat ? MAX_SCALED_FLOAT : MAX_SCALED_DOUBLE;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    const whole = Math.floor(value * factor + 0.5);
    const back = isFloat ? Math.fround(whole / factor) : whole / factor;
    if (back !== value || Math.abs(whole) > limit || (value === 0 && 1 / value < 0)) return false;
    scaled[i] = whole;
  }
  return true;
}

/** Returns whether the values are decimals. If not, only the encoding has been written. */
function writeDecimals(page: PageWriter, values: Float64Array, isFloat: boolean): boolean {
  const scaled = scratchDoubles(values.length);
  // A value that rules out one number of places may come last, but seldom does.
  const places = POWERS_OF_TEN.findIndex((factor) => scale(values, factor, isFloat, scaled));
  page.vint(places < 0 ? BITS : DECIMAL);
  if (places >= 0) writeLongs(page.vint(places), scaled);
  return places >= 0;
}

export function writeDoubles(page: PageWriter, values: Float64Array): void {
  if (!writeDecimals(page, values, false)) writeWords(page, splitWords(wordsOf(values)));
}

export function writeFloats(page: PageWriter, values: Float32Array): void {
  const widened = scratchDoubles(values.length);
  widened.set(values);
  if (!writeDecimals(page, widened, true))
    writeInts(page, new Int32Array(values.buffer, values.byteOffset, values.length));
}

/** Undefined if the bits are stored. */
function readDecimals(page: PageReader, count: number, picks: Picks): Float64Array | undefined {
  const encoding = page.vint();
  if (encoding === BITS) return undefined;
  if (encoding !== DECIMAL) throw unknownEncoding();
  const factor = POWERS_OF_TEN[page.count(POWERS_OF_TEN.length - 1, 0)];
  return readFractions(page, count, picks, factor);
}

export function readDoubles(page: PageReader, count: number, picks: Picks): Float64Array {
  return readDecimals(page, count, picks) ?? new Float64Array(joinWords(readWords(page, count, picks)));
}

export function readFloats(page: PageReader, count: number, picks: Picks): Float32Array {
  const decimals = readDecimals(page, count, picks);
  if (decimals) return new Float32Array(decimals);
  return new Float32Array(readInts(page, count, picks, new Int32Array(picks?.length ?? count)).buffer);
}

/* Which rows of a column are null. Only the values of the others are stored. */
import { malformed } from '../../tfile/byte-reader.ts';
import { viewOf } from '../../vector/arrays.ts';
import { takeBytes } from '../../vector/take.ts';
import { checkCodes } from './distinct.ts';
import { gatherInts, readInts, writeInts } from './ints.ts';
import type { PageReader, PageWriter, Picks } from './page.ts';
import { scratchBytes, scratchInts } from './scratch.ts';

export interface Validity {
  /** How many values are stored. */
  present: number;
  /** For each picked row. Null if all rows or none are null. */
  valid: Uint8Array | null;
  /** The stored value for each picked row. A null row gets the first, so one pass fills the whole vector. */
  picks: Picks;
}

/** A bitmap as words, whose spare bits are 0. */
const emptyWords = (rows: number): Int32Array => scratchInts(Math.ceil(rows / 32)).fill(0);

const bytesOf = (words: Int32Array, rows: number): Uint8Array =>
  new Uint8Array(words.buffer, words.byteOffset, Math.ceil(rows / 8));

/** Multiplying by this gathers the lowest bits of a word's four bytes in its highest byte. */
const GATHER_BITS = 0x01020408;

function packBits(valid: Uint8Array): Int32Array {
  const words = emptyWords(valid.length);
  const [bytes, view] = [bytesOf(words, valid.length), viewOf(valid)];
  let row = 0;
  for (; row < valid.length - 7; row += 8) {
    const flags = view.getInt32(row, true) | (view.getInt32(row + 4, true) << 4);
    bytes[row >> 3] = Math.imul(flags, GATHER_BITS) >>> 24;
  }
  for (; row < valid.length; row++) bytes[row >> 3] |= valid[row] << (row & 7);
  return words;
}

/** The positions of the bits that are set, in time that goes with their number. */
function setBits(words: Int32Array): Int32Array {
  const rows = scratchInts(words.length * 32);
  let count = 0;
  for (let i = 0; i < words.length; i++) {
    for (let rest = words[i]; rest !== 0; rest &= rest - 1) rows[count++] = i * 32 + 31 - Math.clz32(rest & -rest);
  }
  return rows.subarray(0, count);
}

/** Where few rows have a value, the gaps between them take less room than a bitmap. */
const isSparse = (present: number, count: number): boolean => present * 8 < count;

function gapsBefore(rows: Int32Array): Int32Array {
  const gaps = scratchInts(rows.length);
  gaps[0] = rows[0];
  for (let i = 1; i < rows.length; i++) gaps[i] = rows[i] - rows[i - 1] - 1;
  return gaps;
}

/** Returns the rows that are not null, or null if that is all of them. */
export function writeValidity(page: PageWriter, valid: Uint8Array | null): Int32Array | null {
  if (!valid?.includes(0)) {
    page.vint(0);
    return null;
  }
  const words = packBits(valid);
  const rows = setBits(words);
  page.vint(valid.length - rows.length);
  if (!isSparse(rows.length, valid.length)) page.section(bytesOf(words, valid.length));
  else if (rows.length > 0) writeInts(page, gapsBefore(rows));
  return rows;
}

function readGaps(page: PageReader, present: number, count: number): Int32Array {
  const rows = checkCodes(readInts(page, present, null), count);
  for (let i = 1; i < present; i++) rows[i] = Math.min(count, rows[i - 1] + 1 + rows[i]);
  return rows;
}

function readBitmap(page: PageReader, count: number): Int32Array {
  const words = emptyWords(count);
  bytesOf(words, count).set(page.section(Math.ceil(count / 8)));
  return setBits(words);
}

function markRows(rows: Int32Array, valid: Uint8Array, slots: Int32Array): void {
  for (let slot = 0; slot < rows.length; slot++) {
    const row = rows[slot];
    valid[row] = 1;
    slots[row] = slot;
  }
}

export function readValidity(page: PageReader, count: number, picks: Picks): Validity {
  const present = count - page.count(count, 0);
  if (present === count || present === 0) return { present, valid: null, picks };
  const rows = isSparse(present, count) ? readGaps(page, present, count) : readBitmap(page, count);
  if (rows.length !== present || rows[present - 1] >= count) throw malformed('a page miscounts its nulls');
  const [valid, slots] = [picks ? scratchBytes(count).fill(0) : new Uint8Array(count), scratchInts(count).fill(0)];
  markRows(rows, valid, slots);
  if (!picks) return { present, valid, picks: slots };
  return { present, valid: takeBytes(valid, picks), picks: gatherInts(slots, picks) };
}

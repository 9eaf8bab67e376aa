/*
 * Whole numbers as their distance from a base, in just enough bits each, lowest bit first.
 * Any one of them can be read without the others.
 */
import { malformed } from '../../tfile/byte-reader.ts';
import { viewOf } from '../../vector/arrays.ts';
import type { PageReader, PageWriter, Picks } from './page.ts';
import { scratchInts } from './scratch.ts';

/** Up to this width, one 32-bit load holds a value wherever in a byte it starts. */
const MAX_NARROW_WIDTH = 25;

/** Lets the last value be read with whole loads. */
const SPARE_BYTES = 4;

/** The bits that numbers from 0 to `range` take. */
export const widthOf = (range: number): number => 32 - Math.clz32(range);

const packedSize = (count: number, width: number): number => Math.ceil((count * width) / 8) + SPARE_BYTES;

function pack(values: Int32Array, base: number, width: number): Uint8Array {
  const words = scratchInts(Math.ceil((values.length * width) / 32) + 2);
  let pending = 0;
  let pendingBits = 0;
  let at = 0;
  for (let i = 0; i < values.length; i++) {
    const value = (values[i] - base) | 0;
    pending |= value << pendingBits;
    pendingBits += width;
    if (pendingBits < 32) continue;
    words[at++] = pending;
    pendingBits -= 32;
    // Two shifts, since one of 32 places would do nothing.
    pending = (value >>> 1) >>> (width - pendingBits - 1);
  }
  words.fill(0, at)[at] = pending;
  return new Uint8Array(words.buffer, words.byteOffset, packedSize(values.length, width));
}

export function writePacked(page: PageWriter, values: Int32Array, base: number, width: number): void {
  page.i32(base).vint(width);
  if (width > 0) page.probedSection(pack(values, base, width));
}

const valueAt = (bits: DataView, bit: number, mask: number, base: number): number =>
  (((bits.getInt32(bit >> 3, true) >> (bit & 7)) & mask) + base) | 0;

/** Four values a turn: the loop's own checks cost as much as unpacking one. */
function unpackNarrow(bits: DataView, base: number, width: number, out: Int32Array): void {
  const mask = (1 << width) - 1;
  const count = out.length;
  let i = 0;
  let bit = 0;
  for (; i < count - 3; i += 4) {
    const second = (bit + width) | 0;
    const third = (second + width) | 0;
    const fourth = (third + width) | 0;
    out[i] = valueAt(bits, bit, mask, base);
    out[i + 1] = valueAt(bits, second, mask, base);
    out[i + 2] = valueAt(bits, third, mask, base);
    out[i + 3] = valueAt(bits, fourth, mask, base);
    bit = (fourth + width) | 0;
  }
  for (; i < count; i++, bit += width) out[i] = valueAt(bits, bit, mask, base);
}

function pickNarrow(bits: DataView, base: number, width: number, picks: Int32Array, out: Int32Array): void {
  const mask = (1 << width) - 1;
  let i = 0;
  for (; i < picks.length - 3; i += 4) {
    out[i] = valueAt(bits, Math.imul(picks[i], width), mask, base);
    out[i + 1] = valueAt(bits, Math.imul(picks[i + 1], width), mask, base);
    out[i + 2] = valueAt(bits, Math.imul(picks[i + 2], width), mask, base);
    out[i + 3] = valueAt(bits, Math.imul(picks[i + 3], width), mask, base);
  }
  for (; i < picks.length; i++) out[i] = valueAt(bits, Math.imul(picks[i], width), mask, base);
}

function pickWide(bits: DataView, base: number, width: number, picks: Picks, out: Int32Array): void {
  const mask = (-1 >>> (32 - width)) | 0;
  for (let i = 0; i < out.length; i++) {
    const bit = Math.imul(picks === null ? i : picks[i], width);
    const low = bits.getInt32(bit >> 3, true) >>> (bit & 7);
    const high = (bits.getUint8((bit >> 3) + 4) << 24) << (8 - (bit & 7));
    out[i] = (((low | high) & mask) + base) | 0;
  }
}

export function readPacked(page: PageReader, count: number, picks: Picks, out: Int32Array): Int32Array {
  const [base, width] = [page.i32(), page.size()];
  if (width > 32) throw malformed('a page packs numbers in more than 32 bits');
  if (width === 0) return out.fill(base);
  const bits = viewOf(page.section(packedSize(count, width)));
  if (width > MAX_NARROW_WIDTH) pickWide(bits, base, width, picks, out);
  else if (picks) pickNarrow(bits, base, width, picks, out);
  else unpackNarrow(bits, base, width, out);
  return out;
}

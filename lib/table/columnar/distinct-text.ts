/*
 * Finds the distinct values of a text column. Those that repeat are mostly short, and a loop over
 * their bytes ends at a mispredicted branch. So the first twelve bytes are always taken as three
 * whole words, masked to the length, and only longer values need a loop.
 */
import { copyBytes, viewOf, withRoom } from '../../vector/arrays.ts';
import { rowLoop } from '../../vector/generate.ts';
import { hashRange, mix, sameBytes } from '../../vector/hash-bytes.ts';
import { plainText, take, takeInts } from '../../vector/take.ts';
import {
  type BytesVector,
  type DictionaryVector,
  dictionaryVector,
  packedBytesVector,
  type TextVector,
} from '../../vector/vector.ts';
import { emptySlots } from './distinct.ts';
import { scratchInts } from './scratch.ts';

const HEAD_BYTES = 12;

/** The mask at `length + 8 - offset` keeps the bytes of the word at `offset` that lie inside `length`. */
const MASKS = Int32Array.of(0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xffff, 0xffffff, -1, -1, -1, -1, -1, -1, -1, -1, -1);

/** Gives each distinct value the next code. */
class TextCoder {
  private readonly masks = MASKS;
  private readonly slots: Int32Array;
  /** For each code: its three words and its length. */
  private readonly keys: Int32Array;
  private readonly offsets: Int32Array;
  private data = new Uint8Array(1024);
  private view = viewOf(this.data);
  private size = 0;

  constructor(most: number) {
    this.slots = emptySlots(most);
    this.keys = scratchInts(4 * most);
    this.offsets = scratchInts(most + 1);
    this.offsets[0] = 0;
  }

  entries(): BytesVector {
    return packedBytesVector(this.data, this.offsets.subarray(0, this.size + 1), null);
  }

  code({ data, starts, ends }: BytesVector, codes: Int32Array): void {
    const view = viewOf(data);
    const lastWholeHead = data.length - HEAD_BYTES;
    for (let row = 0; row < starts.length; row++) {
      const start = starts[row];
      const length = (ends[row] - start) | 0;
      codes[row] = start <= lastWholeHead ? this.codeOf(view, start, length) : this.codeOfLast(data, start, length);
    }
  }

  /** For the last few values, whose heads would run past the end of the data. */
  private codeOfLast(data: Uint8Array, start: number, length: number): number {
    const head = new Uint8Array(HEAD_BYTES);
    head.set(data.subarray(start));
    return this.codeOf(viewOf(head), 0, length);
  }

  private codeOf(from: DataView, start: number, length: number): number {
    const { masks, slots, keys } = this;
    const headLength = Math.min(length, HEAD_BYTES);
    const a = from.getInt32(start, true) & masks[headLength + 8];
    const b = from.getInt32((start + 4) | 0, true) & masks[headLength + 4];
    const c = from.getInt32((start + 8) | 0, true) & masks[headLength];
    const rest = length > HEAD_BYTES ? hashRange(from, start + HEAD_BYTES, start + length) : length;
    for (let slot = mix(mix(a, rest) + mix(b, 1), Math.imul(c, 0x85eb_ca6b)); ; slot++) {
      slot &= slots.length - 1;
      const code = (slots[slot] - 1) | 0;
      if (code < 0) return this.add(from, start, length, slot, a, b, c);
      const key = code << 2;
      if (((keys[key] ^ a) | (keys[key | 1] ^ b) | (keys[key | 2] ^ c) | (keys[key | 3] ^ length)) !== 0) continue;
      if (length <= HEAD_BYTES || this.hasTail(code, from, start, length)) return code;
    }
  }

  private hasTail(code: number, from: DataView, start: number, length: number): boolean {
    const own = this.offsets[code];
    return sameBytes(from, start + HEAD_BYTES, start + length, this.view, own + HEAD_BYTES, own + length);
  }

  private add(from: DataView, start: number, length: number, slot: number, a: number, b: number, c: number): number {
    const { keys, offsets } = this;
    const code = this.size++;
    this.slots[slot] = this.size;
    keys[4 * code] = a;
    keys[4 * code + 1] = b;
    keys[4 * code + 2] = c;
    keys[4 * code + 3] = length;
    offsets[code + 1] = offsets[code] + length;
    if (offsets[code + 1] > this.data.length) {
      this.data = withRoom(this.data, offsets[code + 1]);
      this.view = viewOf(this.data);
    }
    copyBytes(from, start, start + length, this.view, offsets[code]);
    return code;
  }
}

/** Lists the codes in order of first use, and gives their number. */
const listUsed = rowLoop<[Int32Array, Int32Array, Int32Array]>(
  'listUsed',
  'codes, seen, used',
  'if (seen[codes[i]] === 0) { seen[codes[i]] = 1; used[carry++] = codes[i]; }',
);

/** Looks up each entry that is in use once, however many rows have it. */
function recode(coder: TextCoder, { entries, codes }: DictionaryVector, out: Int32Array): void {
  const [newCodes, listed] = [scratchInts(entries.length).fill(0), scratchInts(entries.length)];
  const used = listed.subarray(0, listUsed(codes.length, codes, newCodes, listed));
  coder.code(take(entries, used), out);
  for (let i = 0; i < used.length; i++) newCodes[used[i]] = out[i];
  takeInts(newCodes, codes, out);
}

export const rowsIn = (parts: readonly { length: number }[]): number =>
  parts.reduce((sum, part) => sum + part.length, 0);

/** The rows of all the parts, with each distinct value held once, in order of first use. It is scratch, and ignores nulls. */
export function distinctText(parts: readonly TextVector[]): DictionaryVector {
  const codes = scratchInts(rowsIn(parts));
  const coder = new TextCoder(codes.length);
  let at = 0;
  for (const part of parts) {
    const out = codes.subarray(at, at + part.length);
    if (part.kind === 'dictionary' && part.entries.length <= 4 * part.length) recode(coder, part, out);
    else coder.code(plainText(part), out);
    at += part.length;
  }
  return dictionaryVector(coder.entries(), codes, null);
}

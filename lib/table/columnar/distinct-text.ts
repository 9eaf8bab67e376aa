/*
 * Finds the distinct values of a text column. Those that repeat are mostly short, and a loop over
 * their bytes ends at a mispredicted branch. So the first twelve bytes are always taken as three
 * whole words, masked to the length, and only longer values need a loop.
 */
import { viewOf } from '../../vector/arrays.ts';
import { mix, sameBytes } from '../../vector/hash-bytes.ts';
import type { BytesVector } from '../../vector/vector.ts';
import { type Distinct, emptySlots } from './distinct.ts';
import { scratchInts } from './scratch.ts';

const HEAD_BYTES = 12;

/** The mask at `length + 8 - offset` keeps the bytes of the word at `offset` that lie inside `length`. */
const MASKS = Int32Array.of(0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xffff, 0xffffff, -1, -1, -1, -1, -1, -1, -1, -1, -1);

/** For the last few values, whose heads would run past the end of the data. */
function paddedHead(data: Uint8Array, start: number): DataView {
  const head = new Uint8Array(HEAD_BYTES);
  head.set(data.subarray(start));
  return viewOf(head);
}

function hashTail(view: DataView, start: number, end: number, seed: number): number {
  let hash = seed;
  for (let at = start; at < end - 4; at += 4) hash = mix(hash, view.getInt32(at, true));
  return mix(hash, view.getInt32(end - 4, true));
}

export function distinctText({ data, starts, ends, length: count }: BytesVector): Distinct {
  const [slots, firsts, codes] = [emptySlots(count), scratchInts(count), scratchInts(count)];
  // For each code: its three words and its length.
  const keys = scratchInts(4 * count);
  const [view, mask, lastWholeHead] = [viewOf(data), slots.length - 1, data.length - HEAD_BYTES];
  let size = 0;
  for (let row = 0; row < count; row++) {
    const start = starts[row];
    const length = ends[row] - start;
    const head = start <= lastWholeHead ? view : paddedHead(data, start);
    const at = start <= lastWholeHead ? start : 0;
    const headLength = Math.min(length, HEAD_BYTES);
    const a = head.getInt32(at, true) & MASKS[headLength + 8];
    const b = head.getInt32(at + 4, true) & MASKS[headLength + 4];
    const c = head.getInt32(at + 8, true) & MASKS[headLength];
    let hash = mix(mix(mix(length, a), b), c);
    if (length > HEAD_BYTES) hash = hashTail(view, start + HEAD_BYTES, start + length, hash);
    let slot = hash & mask;
    let code = slots[slot] - 1;
    while (code >= 0) {
      const key = code << 2;
      if (((keys[key] ^ a) | (keys[key + 1] ^ b) | (keys[key + 2] ^ c) | (keys[key + 3] ^ length)) === 0) {
        if (length <= HEAD_BYTES) break;
        const first = firsts[code];
        if (sameBytes(view, start + HEAD_BYTES, start + length, view, starts[first] + HEAD_BYTES, ends[first])) break;
      }
      slot = (slot + 1) & mask;
      code = slots[slot] - 1;
    }
    if (code < 0) {
      code = size++;
      firsts[code] = row;
      slots[slot] = size;
      keys[4 * code] = a;
      keys[4 * code + 1] = b;
      keys[4 * code + 2] = c;
      keys[4 * code + 3] = length;
    }
    codes[row] = code;
  }
  return { firsts: firsts.subarray(0, size), codes };
}

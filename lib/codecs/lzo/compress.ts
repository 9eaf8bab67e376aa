// A greedy matcher with one hash probe. The instructions are drawn in decompress.ts.

const HASH_BITS = 13;
const MIN_MATCH = 4;
const FARTHEST = 0xbfff;

export const worstLzo1xSize = (rawSize: number): number => rawSize + (rawSize >> 4) + 67;

/** Writes a stream for `raw` at `stored[start]`, and returns where it ends. */
export function compressLzo1x(raw: Uint8Array, stored: Uint8Array, start: number): number {
  const view = new DataView(raw.buffer, raw.byteOffset, raw.length);
  const lastSeen = new Int32Array(1 << HASH_BITS);
  let to = start;
  let pending = 0;
  // A stream cannot open with a short run, so the first bytes are always literals.
  for (let at = MIN_MATCH; at + MIN_MATCH <= raw.length; ) {
    const word = view.getInt32(at, true);
    const slot = Math.imul(word, 0x9e3779b1) >>> (32 - HASH_BITS);
    const earlier = lastSeen[slot];
    lastSeen[slot] = at;
    if (at - earlier > FARTHEST || view.getInt32(earlier, true) !== word) {
      at += 1 + ((at - pending) >> 5);
      continue;
    }
    let length = MIN_MATCH;
    while (at + length < raw.length && raw[earlier + length] === raw[at + length]) length++;
    to = writeLiterals(raw, pending, at, stored, to);
    to = writeMatch(at - earlier, length, stored, to);
    at += length;
    pending = at;
  }
  to = writeLiterals(raw, pending, raw.length, stored, to);
  stored.set([0x11, 0, 0], to);
  return to + 3;
}

function writeLiterals(raw: Uint8Array, start: number, end: number, stored: Uint8Array, at: number): number {
  const count = end - start;
  let to = at;
  if (count > 3) to = writeLength(0, 15, count - 3, stored, to);
  else if (start > 0) stored[to - 2] |= count;
  else if (count > 0) stored[to++] = 17 + count;
  for (let i = start; i < end; i++) stored[to++] = raw[i];
  return to;
}

function writeMatch(distance: number, length: number, stored: Uint8Array, at: number): number {
  if (length <= 8 && distance <= 2048) {
    stored[at] = ((length - 1) << 5) | (((distance - 1) & 7) << 2);
    stored[at + 1] = (distance - 1) >> 3;
    return at + 2;
  }
  const isNear = distance <= 16_384;
  const back = distance - (isNear ? 1 : 16_384);
  const to = writeLength(isNear ? 32 : 16 | ((back >> 11) & 8), isNear ? 31 : 7, length - 2, stored, at);
  stored[to] = back << 2;
  stored[to + 1] = back >> 6;
  return to + 2;
}

function writeLength(code: number, mask: number, length: number, stored: Uint8Array, at: number): number {
  let to = at;
  stored[to++] = length <= mask ? code | length : code;
  if (length <= mask) return to;
  let rest = length - mask;
  for (; rest > 255; rest -= 255) stored[to++] = 0;
  stored[to++] = rest;
  return to;
}

// A Bloom filter that Pig stored can only be read with Hadoop's own variants of these hashes.

export type Hash = (data: Uint8Array, start: number, end: number, seed: number) => number;

/** Up to four bytes, little-endian, with zeros past `end`. */
function wordAt(data: Uint8Array, at: number, end: number): number {
  let word = 0;
  for (let i = Math.min(at + 4, end) - 1; i >= at; i--) word = (word << 8) | data[i];
  return word;
}

const rotate = (word: number, bits: number): number => (word << bits) | (word >>> (32 - bits));

const MIX_ROTATIONS = [4, 6, 8, 16, 19, 4];
const FINAL_ROTATIONS = [14, 11, 25, 16, 4, 14, 24];
const state = new Int32Array(3);

/** Bob Jenkins's lookup3. Each round changes one of three words by the one before it. */
export const jenkins: Hash = (data, start, end, seed) => {
  state.fill(0xdeadbeef + (end - start) + seed);
  if (start === end) return state[2];
  for (let at = start; ; at += 12) {
    for (let i = 0; i < 3; i++) state[i] += wordAt(data, at + 4 * i, end);
    if (at + 12 >= end) break;
    for (let round = 0; round < 6; round++) {
      const before = state[(round + 2) % 3];
      state[round % 3] = (state[round % 3] - before) ^ rotate(before, MIX_ROTATIONS[round]);
      state[(round + 2) % 3] += state[(round + 1) % 3];
    }
  }
  for (let round = 0; round < 7; round++) {
    const before = state[(round + 1) % 3];
    state[(round + 2) % 3] = (state[(round + 2) % 3] ^ before) - rotate(before, FINAL_ROTATIONS[round]);
  }
  return state[2];
};

const MURMUR_FACTOR = 0x5bd1e995;

/** MurmurHash2, except that Hadoop takes the last few bytes as signed. */
export const murmur: Hash = (data, start, end, seed) => {
  let hash = seed ^ (end - start);
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const word = Math.imul(wordAt(data, at, end), MURMUR_FACTOR);
    hash = Math.imul(hash, MURMUR_FACTOR) ^ Math.imul(word ^ (word >>> 24), MURMUR_FACTOR);
  }
  for (let i = at; i < end; i++) hash ^= ((data[i] << 24) >> 24) << (8 * (i - at));
  if (at < end) hash = Math.imul(hash, MURMUR_FACTOR);
  hash = Math.imul(hash ^ (hash >>> 13), MURMUR_FACTOR);
  return hash ^ (hash >>> 15);
};

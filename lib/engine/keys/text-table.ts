import { viewOf, withRoom } from '../../vector/arrays.ts';
import { packBytes } from '../../vector/compact.ts';
import { hashRange, mix, sameBytes } from '../../vector/hash-bytes.ts';
import { type BytesVector, bytesVector } from '../../vector/vector.ts';

/** A value this short lies in its slot, as four words with the length in the last byte. */
const MAX_SHORT = 15;

/** A slot for a short value is an id plus one and four words; for a long one, an entry plus one and a hash. */
const SHORT_STRIDE = 5;
const LONG_STRIDE = 2;

/** A long entry is an id, the number of the buffer that holds its bytes, a start and an end. */
const ENTRY_STRIDE = 4;

/** For each short length, the masks of the bytes that it has in each of four words. */
const MASKS = Int32Array.from(
  { length: 4 * (MAX_SHORT + 1) },
  (_, i) => 2 ** (8 * Math.max(0, Math.min(4, (i >> 2) - 4 * (i & 3)))) - 1,
);

const shortHash = (w0: number, w1: number, w2: number, w3: number): number =>
  mix(mix(mix(w0, Math.imul(w1, 0x85ebca6b) >>> 3), w2 ^ Math.imul(w3, 0xc2b2ae35)), w3 ^ w1);

/** Numbers distinct byte strings, and null, from 0 in the order that it meets them. */
export class TextTable {
  size = 0;
  private short = new Int32Array(SHORT_STRIDE * 64);
  private shortCount = 0;
  private long = new Int32Array(LONG_STRIDE * 64);
  private longCount = 0;
  private entries = new Int32Array(ENTRY_STRIDE * 32);
  /** Long values are compared where they lie, in the batch that brought them or in a copy of its new ones. */
  private readonly buffers: DataView[] = [];
  private nullId = -1;
  private readonly expectedRows: number;
  /** Where a short value at the very end of its buffer is copied, to be read as whole words. */
  private readonly spare = new Uint8Array(MAX_SHORT + 1);

  constructor(expectedRows: number) {
    this.expectedRows = expectedRows;
  }

  /** The id of each row. A new value gets the next id if `insert` is set, and otherwise -1. */
  idsOf(vector: BytesVector, insert: boolean): Int32Array {
    const [ids, view, longBefore] = [new Int32Array(vector.length), viewOf(vector.data), this.longCount];
    this.buffers.push(view);
    for (let row = 0; row < vector.length; ) {
      if (insert) this.makeRoom();
      row = this.lookUp(vector, view, row, insert, ids);
    }
    if (this.longCount === longBefore) this.buffers.pop();
    else this.detachFrom(vector.data, longBefore);
    return ids;
  }

  /** Goes on from `first` until a table is half full, and returns the row that it came to. */
  private lookUp(
    { data, starts, ends, valid, length }: BytesVector,
    view: DataView,
    first: number,
    insert: boolean,
    ids: Int32Array,
  ): number {
    const { short, spare } = this;
    const [mask, masks, spareView, lastWhole] = [
      (short.length / SHORT_STRIDE - 1) | 0,
      MASKS,
      viewOf(spare),
      data.length - MAX_SHORT - 1,
    ];
    for (let row = first; row < length; row++) {
      if (valid !== null && valid[row] === 0) {
        if (this.nullId < 0 && insert) this.nullId = this.size++;
        ids[row] = this.nullId;
        continue;
      }
      let start = starts[row];
      const size = ends[row] - start;
      if (size > MAX_SHORT) {
        ids[row] = this.lookUpLong(view, start, start + size, insert);
        if (insert && this.longCount * LONG_STRIDE * 2 >= this.long.length) return row + 1;
        continue;
      }
      let source = view;
      if (start > lastWhole) {
        for (let i = 0; i < size; i++) spare[i] = data[start + i];
        source = spareView;
        start = 0;
      }
      const w0 = source.getInt32(start, true) & masks[4 * size];
      const w1 = source.getInt32(start + 4, true) & masks[4 * size + 1];
      const w2 = source.getInt32(start + 8, true) & masks[4 * size + 2];
      const w3 = (source.getInt32(start + 12, true) & masks[4 * size + 3]) | (size << 24);
      let slot = shortHash(w0, w1, w2, w3) & mask;
      let at = slot * SHORT_STRIDE;
      while (
        short[at] !== 0 &&
        ((short[at + 1] ^ w0) | (short[at + 2] ^ w1) | (short[at + 3] ^ w2) | (short[at + 4] ^ w3)) !== 0
      ) {
        slot = (slot + 1) & mask;
        at = slot * SHORT_STRIDE;
      }
      ids[row] = short[at] - 1;
      if (short[at] !== 0 || !insert) continue;
      ids[row] = this.size++;
      short[at] = this.size;
      short[at + 1] = w0;
      short[at + 2] = w1;
      short[at + 3] = w2;
      short[at + 4] = w3;
      if (++this.shortCount * 2 > mask) return row + 1;
    }
    return length;
  }

  private lookUpLong(view: DataView, start: number, end: number, insert: boolean): number {
    const { long, entries, buffers } = this;
    const hash = hashRange(view, start, end);
    const mask = long.length - LONG_STRIDE;
    let at = (hash << 1) & mask;
    for (; long[at] !== 0; at = (at + LONG_STRIDE) & mask) {
      if (long[at + 1] !== hash) continue;
      const entry = (long[at] - 1) * ENTRY_STRIDE;
      if (sameBytes(view, start, end, buffers[entries[entry + 1]], entries[entry + 2], entries[entry + 3]))
        return entries[entry];
    }
    if (!insert) return -1;
    const entry = this.longCount++ * ENTRY_STRIDE;
    long[at] = this.longCount;
    long[at + 1] = hash;
    entries[entry] = this.size;
    entries[entry + 1] = buffers.length - 1;
    entries[entry + 2] = start;
    entries[entry + 3] = end;
    return this.size++;
  }

  /** Copies the entries from `first` on out of `data`, if they use so little of it that keeping it would be wasteful. */
  private detachFrom(data: Uint8Array, first: number): void {
    const [{ entries }, count] = [this, this.longCount - first];
    const [starts, ends] = [new Int32Array(count), new Int32Array(count)];
    let used = 0;
    for (let i = 0, entry = first * ENTRY_STRIDE; i < count; i++, entry += ENTRY_STRIDE) {
      starts[i] = entries[entry + 2];
      ends[i] = entries[entry + 3];
      used += ends[i] - starts[i];
    }
    if (used * 4 > data.length) return;
    const packed = packBytes(bytesVector(data, starts, ends, null));
    this.buffers[this.buffers.length - 1] = viewOf(packed.data.slice());
    for (let i = 0, entry = first * ENTRY_STRIDE; i < count; i++, entry += ENTRY_STRIDE) {
      entries[entry + 2] = packed.starts[i];
      entries[entry + 3] = packed.ends[i];
    }
  }

  private makeRoom(): void {
    if (this.shortCount * SHORT_STRIDE * 2 >= this.short.length) {
      const hashAt = (slots: Int32Array, at: number): number =>
        shortHash(slots[at + 1], slots[at + 2], slots[at + 3], slots[at + 4]);
      this.short = this.grown(this.short, SHORT_STRIDE, hashAt);
    }
    if (this.longCount * LONG_STRIDE * 2 >= this.long.length) {
      this.long = this.grown(this.long, LONG_STRIDE, (slots, at) => slots[at + 1]);
      this.entries = withRoom(this.entries, (this.long.length / LONG_STRIDE / 2) * ENTRY_STRIDE);
    }
  }

  private grown(
    old: Int32Array,
    stride: number,
    hashAt: (slots: Int32Array, at: number) => number,
  ): Int32Array<ArrayBuffer> {
    const count = old.length / stride;
    // A table that has outgrown the small sizes is likely to need room for most of the rows.
    const expected = count >= 4096 ? 2 ** Math.ceil(Math.log2(1.5 * this.expectedRows + 1)) : 0;
    const slots = new Int32Array(stride * Math.max(expected, count * (count < 2 ** 16 ? 4 : 2)));
    const mask = (slots.length / stride - 1) | 0;
    for (let from = 0; from < old.length; from += stride) {
      if (old[from] === 0) continue;
      let slot = hashAt(old, from) & mask;
      while (slots[slot * stride] !== 0) slot = (slot + 1) & mask;
      for (let i = 0; i < stride; i++) slots[slot * stride + i] = old[from + i];
    }
    return slots;
  }
}

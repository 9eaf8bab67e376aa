import { copyBytes, viewOf, withRoom } from '../../vector/arrays.ts';
import { checkExtent } from '../../vector/compact.ts';
import { hashBytes, sameBytes } from '../../vector/hash-bytes.ts';
import { plainText, take } from '../../vector/take.ts';
import type { BytesVector, DictionaryVector, TextVector } from '../../vector/vector.ts';

const UNSEEN = -2;

/** Numbers distinct byte strings, and null, from 0. */
export class TextTable {
  size = 0;
  /** Open addressing: pairs of a hash and an id plus one. */
  private slots = new Int32Array(2 * 256);
  private arena = new Uint8Array(1024);
  private offsets = new Int32Array(256);
  private nullId = -1;
  /** The ids of the last dictionary's entries, which the batches of one block share. */
  private known?: { entries: BytesVector; ids: Int32Array };

  /** The id of each row. A new value gets the next id if `insert` is set, and otherwise -1. */
  idsOf(vector: TextVector, insert: boolean): Int32Array {
    const useCodes =
      vector.kind === 'dictionary' &&
      (vector.entries === this.known?.entries || vector.entries.length <= 16 * vector.length);
    const ids = useCodes ? this.lookUpCodes(vector, insert) : this.lookUp(plainText(vector), insert);
    const { valid } = vector;
    if (!valid?.includes(0)) return ids;
    if (insert && this.nullId < 0) this.nullId = this.append(viewOf(this.arena), 0, 0, viewOf(this.arena));
    for (let row = 0; row < valid.length; row++) if (valid[row] === 0) ids[row] = this.nullId;
    return ids;
  }

  private lookUpCodes({ entries, codes, valid, length }: DictionaryVector, insert: boolean): Int32Array {
    if (this.known?.entries !== entries) this.known = { entries, ids: new Int32Array(entries.length).fill(UNSEEN) };
    const [known, ids] = [this.known.ids, new Int32Array(length)];
    const unseen = new Int32Array(Math.min(length, entries.length));
    let unseenCount = 0;
    for (let row = 0; row < length; row++) {
      const code = codes[row];
      if (known[code] === UNSEEN && (valid === null || valid[row] !== 0)) {
        known[code] = -1;
        unseen[unseenCount++] = code;
      }
    }
    const found = this.lookUp(take(entries, unseen.subarray(0, unseenCount)), insert);
    for (let i = 0; i < unseenCount; i++) known[unseen[i]] = found[i];
    for (let row = 0; row < length; row++) ids[row] = known[codes[row]];
    return ids;
  }

  private lookUp(vector: BytesVector, insert: boolean): Int32Array {
    const { starts, ends, valid, length } = vector;
    if (insert) this.reserve(vector);
    // Hashing first leaves a short loop, in which the processor overlaps the cache misses.
    const ids = hashBytes(vector);
    const { slots, offsets } = this;
    const [view, arena, mask] = [viewOf(vector.data), viewOf(this.arena), slots.length - 2];
    for (let row = 0; row < length; row++) {
      if (valid !== null && valid[row] === 0) continue;
      const hash = ids[row];
      const start = starts[row];
      const end = ends[row];
      let slot = (hash << 1) & mask;
      let id = slots[slot + 1] - 1;
      while (id >= 0 && (slots[slot] !== hash || !sameBytes(view, start, end, arena, offsets[id], offsets[id + 1]))) {
        slot = (slot + 2) & mask;
        id = slots[slot + 1] - 1;
      }
      if (id < 0 && insert) {
        id = this.append(view, start, end, arena);
        slots[slot] = hash;
        slots[slot + 1] = id + 1;
      }
      ids[row] = id;
    }
    return ids;
  }

  private append(view: DataView, start: number, end: number, arena: DataView): number {
    const at = this.offsets[this.size];
    copyBytes(view, start, end, arena, at);
    this.offsets[this.size + 1] = at + end - start;
    return this.size++;
  }

  /** Makes room for every row to be new, and for null, so that the probing loop never has to grow anything. */
  private reserve({ starts, ends, length }: BytesVector): void {
    let extent = this.offsets[this.size];
    for (let row = 0; row < length; row++) extent += ends[row] - starts[row];
    checkExtent(extent);
    this.arena = withRoom(this.arena, extent);
    this.offsets = withRoom(this.offsets, this.size + length + 2);
    const old = this.slots;
    let slotCount = old.length / 2;
    while (slotCount < 2 * this.size + length + (length >> 2)) slotCount *= 2;
    if (slotCount === old.length / 2) return;
    const slots = new Int32Array(2 * slotCount);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
    this.slots = slots;
  }
}

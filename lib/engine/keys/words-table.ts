import { mix } from '../../vector/hash-bytes.ts';

/** Writes each row's id, and returns the table's new size. A slot is an id plus one, then the key's words. */
type Probe = (words: Int32Array[], slots: Int32Array, size: number, insert: boolean, ids: Int32Array) => number;
type Rehash = (from: Int32Array, slots: Int32Array) => void;

const kernels = new Map<number, { probe: Probe; rehash: Rehash }>();

/** Generated for each key width, so that a key's words stay in registers. */
function generateKernels(width: number): { probe: Probe; rehash: Rehash } {
  const each = (line: (i: number) => string, separator = ' '): string =>
    Array.from({ length: width }, (_, i) => line(i)).join(separator);
  const stride = width + 1;
  const firstSlot = `let hash = 0; ${each((i) => `hash = mix(hash, w${i});`)} let slot = mix(hash, 0) & mask, at = slot * ${stride};`;
  const nextSlot = `slot = (slot + 1) & mask; at = slot * ${stride};`;
  const store = each((i) => `slots[at + ${i + 1}] = w${i};`);
  const source = `return {
    probe(words, slots, size, insert, ids) {
      const mask = (slots.length / ${stride} - 1) | 0, ${each((i) => `column${i} = words[${i}]`, ', ')};
      for (let row = 0; row < ids.length; row++) {
        const ${each((i) => `w${i} = column${i}[row]`, ', ')};
        ${firstSlot}
        let id = slots[at];
        while (id !== 0 && (${each((i) => `(slots[at + ${i + 1}] ^ w${i})`, ' | ')}) !== 0) { ${nextSlot} id = slots[at]; }
        if (id === 0 && insert) { slots[at] = id = ++size; ${store} }
        ids[row] = id - 1;
      }
      return size;
    },
    rehash(from, slots) {
      const mask = (slots.length / ${stride} - 1) | 0;
      for (let old = 0; old < from.length; old += ${stride}) {
        if (from[old] === 0) continue;
        const ${each((i) => `w${i} = from[old + ${i + 1}]`, ', ')};
        ${firstSlot}
        while (slots[at] !== 0) { ${nextSlot} }
        slots[at] = from[old]; ${store}
      }
    },
  }`;
  return new Function('mix', source)(mix);
}

/** Numbers distinct keys of a fixed count of 32-bit words, from 0. */
export class WordsTable {
  size = 0;
  private readonly stride: number;
  private readonly kernels: { probe: Probe; rehash: Rehash };
  private slots: Int32Array;

  constructor(width: number) {
    this.stride = width + 1;
    this.slots = new Int32Array(this.stride * 16);
    this.kernels = kernels.get(width) ?? generateKernels(width);
    kernels.set(width, this.kernels);
  }

  /** The id of each row. A new key gets the next id if `insert` is set, and otherwise -1. */
  idsOf(words: Int32Array[], insert: boolean): Int32Array {
    const ids = new Int32Array(words[0].length);
    if (insert) this.reserve(ids.length);
    this.size = this.kernels.probe(words, this.slots, this.size, insert, ids);
    return ids;
  }

  private reserve(rows: number): void {
    let length = this.slots.length;
    while (length < this.stride * (2 * this.size + rows + (rows >> 2))) length *= 2;
    if (length === this.slots.length) return;
    const slots = new Int32Array(length);
    this.kernels.rehash(this.slots, slots);
    this.slots = slots;
  }
}

import { generated, repeated } from '../../vector/generate.ts';
import { mix } from '../../vector/hash-bytes.ts';

// A slot is an id plus one, then the key's words. The loops are generated for each key width, so
// that a key stays in registers.

/** Writes each row's id, and returns the table's new size. */
type Probe = (words: Int32Array[], slots: Int32Array, size: number, insert: boolean, ids: Int32Array) => number;
type Rehash = (from: Int32Array, slots: Int32Array) => void;

/** A table with more words than this no longer fits in the processor's own cache. */
const CACHED_WORDS = 2 ** 18;

const homeSlot = (width: number): string =>
  `${'mix('.repeat(width + 1)}0, ${repeated(width, (i) => `w${i})`, ', ')}, 0) & mask`;

const storeKey = (width: number): string => repeated(width, (i) => `slots[at + ${i + 1}] = w${i};`);

/** With `prefetch`, a first loop touches the slots of some rows; having no branches, it overlaps their cache misses. */
function probeFor(width: number, prefetch: boolean): Probe {
  const stride = width + 1;
  const loadKey = `const ${repeated(width, (i) => `w${i} = column${i}[row]`, ', ')};`;
  const touch = `for (let row = start; row < end; row++) { ${loadKey} ids[row] = slots[(${homeSlot(width)}) * ${stride}]; }`;
  const source = `return function probe(words, slots, size, insert, ids) {
    const mask = (slots.length / ${stride} - 1) | 0, ${repeated(width, (i) => `column${i} = words[${i}]`, ', ')};
    for (let start = 0; start < ids.length; start += 256) {
      const end = Math.min(start + 256, ids.length);
      ${prefetch ? touch : ''}
      for (let row = start; row < end; row++) {
        ${loadKey}
        let slot = ${homeSlot(width)}, at = slot * ${stride}, id = slots[at];
        while (id !== 0 && (${repeated(width, (i) => `(slots[at + ${i + 1}] ^ w${i})`, ' | ')}) !== 0) {
          slot = (slot + 1) & mask; at = slot * ${stride}; id = slots[at];
        }
        if (id === 0 && insert) { slots[at] = id = ++size; ${storeKey(width)} }
        ids[row] = id - 1;
      }
    }
    return size;
  }`;
  return generated(source, { mix });
}

/** Words that the old keys lack are zero. */
function rehashFor(oldWidth: number, width: number): Rehash {
  const stride = width + 1;
  const source = `return function rehash(from, slots) {
    const mask = (slots.length / ${stride} - 1) | 0;
    for (let old = 0; old < from.length; old += ${oldWidth + 1}) {
      if (from[old] === 0) continue;
      const ${repeated(width, (i) => `w${i} = ${i < oldWidth ? `from[old + ${i + 1}]` : 0}`, ', ')};
      let slot = ${homeSlot(width)};
      while (slots[slot * ${stride}] !== 0) slot = (slot + 1) & mask;
      const at = slot * ${stride};
      slots[at] = from[old]; ${storeKey(width)}
    }
  }`;
  return generated(source, { mix });
}

/** The power of two of slots that keeps a table sparse even if all `incoming` rows are new. */
export function slotsFor(size: number, incoming: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(16, 2 * size + 1.5 * incoming)));
}

/** Numbers distinct keys of 32-bit words, from 0. Keys may get wider; missing words count as zero. */
export class WordsTable {
  size = 0;
  private width = 0;
  private slots = new Int32Array(0);
  private readonly expectedRows: number;

  constructor(expectedRows: number) {
    this.expectedRows = expectedRows;
  }

  /** The id of each row. A new key gets the next id if `insert` is set, and otherwise -1. */
  idsOf(words: Int32Array[], insert: boolean): Int32Array {
    const ids = new Int32Array(words[0].length);
    this.reserve(Math.max(words.length, this.width), insert ? ids.length : 0);
    const padded = Array.from({ length: this.width }, (_, i) => words[i] ?? new Int32Array(ids.length));
    this.size = probeFor(this.width, this.slots.length > CACHED_WORDS)(padded, this.slots, this.size, insert, ids);
    return ids;
  }

  private reserve(width: number, rows: number): void {
    const current = this.slots.length / (this.width + 1);
    if (width === this.width && this.size + rows <= 0.7 * current) return;
    const slots = new Int32Array((width + 1) * slotsFor(this.size, Math.max(rows, this.expectedRows - this.size)));
    if (this.size > 0) rehashFor(this.width, width)(this.slots, slots);
    [this.slots, this.width] = [slots, width];
  }
}

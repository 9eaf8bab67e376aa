import { withRoom } from '../../vector/arrays.ts';
import { generatedLoop, type RowLoop } from '../../vector/generate.ts';
import { remembering } from '../../vector/remembering.ts';

/**
 * The part of a hash table that does not know what its keys are. A slot holds an id plus one in its
 * low bits and part of the key's hash in the rest, so the index is small enough to stay in the
 * processor's cache and a key, which lies apart by id, is seldom read in vain.
 */
export class HashIndex {
  size = 0;
  bits = 4;
  slots = new Int32Array(16);
  /** By id, for growing. */
  hashes = new Int32Array(0);
  /** By id, `width` words each. */
  keys = new Int32Array(0);
  private width = 0;
  private readonly expectedRows: number;

  /** Knowing how many rows will come spares growing. */
  constructor(expectedRows: number) {
    this.expectedRows = expectedRows;
  }

  /** Makes room for `rows` new keys. Keys may get wider; the words that old ones lack are zero. */
  reserve(rows: number, width: number): void {
    const most = Math.max(this.size + rows, rows > 0 ? this.expectedRows : 0);
    if (width > this.width) this.widen(width);
    this.hashes = withRoom(this.hashes, most);
    this.keys = withRoom(this.keys, most * this.width);
    const needed = Math.max(2 * this.size, 1.4 * most);
    if (needed >= this.slots.length) this.rebuild(Math.ceil(Math.log2(needed + 1)));
  }

  private widen(width: number): void {
    const keys = new Int32Array(this.size * width);
    for (let id = 0; id < this.size; id++) {
      for (let word = 0; word < this.width; word++) keys[id * width + word] = this.keys[id * this.width + word];
    }
    [this.keys, this.width] = [keys, width];
  }

  private rebuild(bits: number): void {
    const { hashes, size } = this;
    const slots = new Int32Array(2 ** bits);
    [this.slots, this.bits] = [slots, bits];
    for (let id = 0; id < size; id++) {
      let slot = hashes[id] >>> (32 - bits);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = (hashes[id] << bits) | (id + 1);
    }
  }

  /**
   * Gives each row its key's id. A new key gets the next id if `firstRows` is given, where its row is
   * noted, and otherwise -1. `code` describes the keys, over `operands`.
   */
  lookUp(count: number, code: KeyCode, operands: unknown[], firstRows: Int32Array | undefined): Int32Array {
    const [ids, { size, slots, bits, hashes, keys }] = [new Int32Array(count), this];
    const loop = (firstRows ? insertLoop : findLoop)(code);
    this.size += loop(count, ids, firstRows, size, slots, bits, slots.length - 1, hashes, keys, ...operands);
    return ids;
  }
}

export interface KeyCode {
  parameters: string;
  bindings: Record<string, unknown>;
  /** Statements that read the key of row `i`, and declare a hash of it as `rough`. */
  load: string;
  /** Whether it is the key at `id` in `keys`. */
  matches: string;
  /** Statements that make it so. */
  store: string;
}

function lookUpLoop(code: KeyCode, whenMissing: string): RowLoop<unknown[]> {
  const body = `${code.load}
    const hash = Math.imul(rough ^ (rough >>> 15), 0x9e3779b1), tag = hash << bits;
    let slot = hash >>> (32 - bits), id;
    for (;; slot = (slot + 1) & mask) {
      const entry = slots[slot];
      id = (entry & mask) - 1;
      if (id < 0) { ${whenMissing} break; }
      if ((entry & ~mask) === tag && (${code.matches})) break;
    }
    ids[i] = id;`;
  const parameters = `ids, firstRows, known, slots, bits, mask, hashes, keys, ${code.parameters}`;
  return generatedLoop('lookUp', parameters, body, code.bindings);
}

const findLoop = remembering((code: KeyCode) => lookUpLoop(code, ''));

const insertLoop = remembering((code: KeyCode) =>
  lookUpLoop(
    code,
    `id = (known + carry) | 0; firstRows[carry++] = i; slots[slot] = tag | (id + 1); hashes[id] = hash; ${code.store}`,
  ),
);

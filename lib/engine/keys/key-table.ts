import type { DataType } from '../../schema/types.ts';
import { compact, totalByteSize } from '../../vector/compact.ts';
import { concatBatches } from '../../vector/concat.ts';
import { take } from '../../vector/take.ts';
import { type Batch, isFixed, type Vector } from '../../vector/vector.ts';
import { keyForm } from './key-form.ts';
import { clearNulls, numberWords } from './number-words.ts';
import { TextTable } from './text-table.ts';
import { WordsTable } from './words-table.ts';

/** Numbers distinct keys of any types, from 0. Nulls are equal to each other. */
export class KeyTable {
  size = 0;
  private readonly types: readonly DataType[];
  private readonly textTables: TextTable[] = [];
  private wordsTable?: WordsTable;
  private readonly ignoresNulls: boolean;

  /** With `ignoresNulls`, a key that holds a null gets an arbitrary id, and keys take less room. */
  constructor(types: readonly DataType[], ignoresNulls = false) {
    this.types = types;
    this.ignoresNulls = ignoresNulls;
  }

  /** The id of each row. A new key gets the next id if `insert` is set, and otherwise -1. */
  idsOf({ columns, length }: Batch, insert: boolean): Int32Array {
    if (columns.length === 0) {
      if (length > 0) this.size = 1;
      return new Int32Array(length);
    }
    const words: Int32Array[] = [];
    const validities: (Uint8Array | null)[] = [];
    columns.forEach((column, i) => {
      const form = keyForm(column, this.types[i]);
      if (isFixed(form)) {
        words.push(...numberWords(form).map((word) => clearNulls(word, form.valid)));
        if (!this.ignoresNulls) validities.push(form.valid);
      } else {
        this.textTables[i] ??= new TextTable();
        words.push(this.textTables[i].idsOf(form, insert));
      }
    });
    if (columns.length === 1 && this.textTables[0]) {
      this.size = this.textTables[0].size;
      return words[0];
    }
    for (let i = 0; i < validities.length; i += 32) words.push(nullBits(validities.slice(i, i + 32), length));
    this.wordsTable ??= new WordsTable(words.length);
    const ids = this.wordsTable.idsOf(words, insert);
    this.size = this.wordsTable.size;
    return ids;
  }
}

function nullBits(validities: (Uint8Array | null)[], length: number): Int32Array {
  const bits = new Int32Array(length);
  validities.forEach((valid, bit) => {
    if (valid) for (let row = 0; row < length; row++) bits[row] |= (1 - valid[row]) << bit;
  });
  return bits;
}

/** Gives rows the ids of their groups, and remembers each group's key. */
export class Groups {
  /** About how many bytes the keys take. */
  keyBytes = 0;
  private readonly types: readonly DataType[];
  private readonly table: KeyTable;
  private readonly newKeys: Batch[] = [];

  constructor(types: readonly DataType[]) {
    this.types = types;
    this.table = new KeyTable(types);
  }

  get size(): number {
    return this.table.size;
  }

  assign(keys: Batch): Int32Array {
    const before = this.size;
    const ids = this.table.idsOf(keys, true);
    if (this.size === before) return ids;
    const firstRows = new Int32Array(this.size - before);
    for (let row = ids.length - 1; row >= 0; row--) if (ids[row] >= before) firstRows[ids[row] - before] = row;
    const columns = keys.columns.map((column) => compact(take(column, firstRows)));
    this.newKeys.push({ length: firstRows.length, columns });
    this.keyBytes += totalByteSize(columns);
    return ids;
  }

  /** The keys, by id. */
  keys(): Vector[] {
    return concatBatches(this.newKeys, this.types).columns;
  }
}

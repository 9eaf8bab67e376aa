import type { DataType } from '../../schema/types.ts';
import { compact, totalByteSize } from '../../vector/compact.ts';
import { concatBatches } from '../../vector/concat.ts';
import { takeBatch } from '../../vector/take.ts';
import type { Batch, Vector } from '../../vector/vector.ts';
import { KeyTable, onceForRepeats } from './key-table.ts';

/** Gives rows the ids of their groups, and remembers each group's key. */
export class Groups {
  /** The keys by id, in the pieces that they came in. */
  readonly pieces: Batch[] = [];
  /** About how many bytes the keys keep alive. */
  keyBytes = 0;
  private readonly types: readonly DataType[];
  private readonly table: KeyTable;

  constructor(types: readonly DataType[], expectedRows = 0) {
    this.types = types;
    this.table = new KeyTable(types, expectedRows);
  }

  get size(): number {
    return this.table.size;
  }

  assign(keys: Batch): Int32Array {
    return onceForRepeats(keys, (rows) => {
      const before = this.size;
      const ids = this.table.idsOf(rows, true);
      if (this.size > before) this.remember(rows, ids, before);
      return ids;
    });
  }

  private remember(keys: Batch, ids: Int32Array, firstNewId: number): void {
    const length = this.size - firstNewId;
    const { columns } = length === keys.length ? keys : takeBatch(keys, firstRows(ids, firstNewId, length));
    const piece = { length, columns: length * 4 < keys.length ? columns.map(compact) : columns };
    this.pieces.push(piece);
    this.keyBytes += totalByteSize(piece.columns);
  }

  /** The keys, by id. */
  keys(): Vector[] {
    return concatBatches(this.pieces, this.types).columns;
  }
}

/** Ids are given out in order, so a new one is always the next. */
function firstRows(ids: Int32Array, firstNewId: number, count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0, found = 0; found < count; row++) {
    rows[found] = row;
    found += +(ids[row] === firstNewId + found);
  }
  return rows;
}

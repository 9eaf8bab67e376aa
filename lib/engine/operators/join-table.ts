import type { DataType } from '../../schema/types.ts';
import { slicesOf } from '../../vector/slice.ts';
import { takeInts } from '../../vector/take.ts';
import { BATCH_ROWS, type Batch } from '../../vector/vector.ts';
import { type Buckets, bucketRows } from '../keys/buckets.ts';
import { keysWithoutNulls } from '../keys/key-form.ts';
import { KeyTable } from '../keys/key-table.ts';
import { ItemCursor } from './unnest.ts';

/** Pairs of rows with equal keys. */
export interface Matches {
  /** Null when every row of the probe batch appears once, in order. */
  probeRows: Int32Array | null;
  /** -1 for a probe row that is kept without a match. */
  buildRows: Int32Array;
}

/** The build side of a hash join: its rows by key. */
export class JoinTable {
  private readonly keys: KeyTable;
  private readonly buckets: Buckets;
  private readonly unique: boolean;

  constructor(keys: Batch, types: DataType[]) {
    this.keys = new KeyTable(types, true);
    const ids = new Int32Array(keys.length);
    let at = 0;
    for (const part of slicesOf(keys, 16 * BATCH_ROWS)) {
      ids.set(this.idsOf(part, true), at);
      at += part.length;
    }
    this.buckets = bucketRows(ids, this.keys.size);
    this.unique = this.keys.size === keys.length && this.buckets.rows.length === keys.length;
  }

  private idsOf(keys: Batch, insert: boolean): Int32Array {
    const [ids, whole] = [this.keys.idsOf(keys, insert), keysWithoutNulls(keys.columns)];
    if (whole) for (let row = 0; row < ids.length; row++) if (whole[row] === 0) ids[row] = -1;
    return ids;
  }

  *probe(keys: Batch, keepUnmatched: boolean): Generator<Matches> {
    const ids = this.idsOf(keys, false);
    if (this.unique) yield this.uniqueMatches(ids, keepUnmatched);
    else yield* this.allMatches(ids, keepUnmatched);
  }

  private uniqueMatches(ids: Int32Array, keepUnmatched: boolean): Matches {
    const { rows } = this.buckets;
    const [probeRows, buildRows] = [new Int32Array(ids.length), new Int32Array(ids.length)];
    let count = 0;
    for (let row = 0; row < ids.length; row++) {
      if (ids[row] < 0 && !keepUnmatched) continue;
      probeRows[count] = row;
      buildRows[count++] = ids[row] < 0 ? -1 : rows[ids[row]];
    }
    return {
      probeRows: count === ids.length ? null : probeRows.subarray(0, count),
      buildRows: buildRows.subarray(0, count),
    };
  }

  private *allMatches(ids: Int32Array, keepUnmatched: boolean): Generator<Matches> {
    const { rows, offsets } = this.buckets;
    const [starts, ends, valid] = [new Int32Array(ids.length), new Int32Array(ids.length), new Uint8Array(ids.length)];
    for (let row = 0; row < ids.length; row++) {
      if (ids[row] < 0) continue;
      starts[row] = offsets[ids[row]];
      ends[row] = offsets[ids[row] + 1];
      valid[row] = ends[row] > starts[row] ? 1 : 0;
    }
    const cursor = new ItemCursor({ starts, ends, valid: keepUnmatched ? valid : null });
    while (cursor.remaining > 0) {
      const { parents, items } = cursor.next(2 * BATCH_ROWS);
      const buildRows = takeInts(rows, items);
      if (keepUnmatched) for (let i = 0; i < items.length; i++) if (items[i] < 0) buildRows[i] = -1;
      yield { probeRows: parents, buildRows };
    }
  }
}

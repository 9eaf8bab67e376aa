import type { DataType } from '../../schema/types.ts';
import { conform } from '../../vector/conform.ts';
import { takeInts } from '../../vector/take.ts';
import { BATCH_ROWS, type Batch } from '../../vector/vector.ts';
import { type Buckets, bucketRows } from '../keys/buckets.ts';
import { DenseIndex } from '../keys/dense-index.ts';
import { keysWithoutNulls } from '../keys/key-form.ts';
import { KeyTable, onceForRepeats } from '../keys/key-table.ts';
import { ItemCursor } from './unnest.ts';

/** Pairs of rows with equal keys. */
export interface Matches {
  /** Null when every row of the probe batch appears once, in order. */
  probeRows: Int32Array | null;
  /** -1 for a probe row that is kept without a match. */
  buildRows: Int32Array;
}

function withoutNullKeys(ids: Int32Array, keys: Batch): Int32Array {
  const whole = keysWithoutNulls(keys.columns);
  if (whole) for (let row = 0; row < ids.length; row++) ids[row] |= whole[row] - 1;
  return ids;
}

function matchedRows(ids: Int32Array): Int32Array {
  const rows = new Int32Array(ids.length);
  let count = 0;
  for (let row = 0; row < ids.length; row++) {
    rows[count] = row;
    count += ~ids[row] >>> 31;
  }
  return rows.subarray(0, count);
}

/** The build side of a hash join: its rows by key. */
export class JoinTable {
  private readonly find: (keys: Batch) => Int32Array;
  /** Absent when every row has a key of its own, so that a key's id is its row. */
  private readonly buckets?: Buckets;

  constructor(keys: Batch, types: DataType[]) {
    const dense = types.length === 1 && types[0].kind !== 'bytes' ? DenseIndex.for(keys.columns[0]) : undefined;
    const table = new KeyTable(types);
    const ids = dense ? dense.insert(keys.columns[0]) : withoutNullKeys(table.insert(keys), keys);
    this.find = dense
      ? ({ columns }) => dense.find(conform(columns[0], types[0]))
      : (probe) => onceForRepeats(probe, (rows) => table.idsOf(rows));
    const { size } = dense ?? table;
    if (size < keys.length || ids.includes(-1)) this.buckets = bucketRows(ids, size);
  }

  *probe(keys: Batch, keepUnmatched: boolean): Generator<Matches> {
    const ids = withoutNullKeys(this.find(keys), keys);
    if (this.buckets) yield* this.allMatches(ids, this.buckets, keepUnmatched);
    else if (keepUnmatched || !ids.includes(-1)) yield { probeRows: null, buildRows: ids };
    else {
      const probeRows = matchedRows(ids);
      yield { probeRows, buildRows: takeInts(ids, probeRows) };
    }
  }

  private *allMatches(ids: Int32Array, { rows, offsets }: Buckets, keepUnmatched: boolean): Generator<Matches> {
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

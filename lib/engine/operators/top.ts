import { INT, typesOf } from '../../schema/types.ts';
import { compact, totalByteSize } from '../../vector/compact.ts';
import { concatBatches } from '../../vector/concat.ts';
import { sliceBatch, slicesOf } from '../../vector/slice.ts';
import type { TaskContext } from '../../vector/source.ts';
import { take, takeBatch, takeInts } from '../../vector/take.ts';
import { BATCH_ROWS, type Batch, type BytesVector, fixedVector, type IntVector, isFixed } from '../../vector/vector.ts';
import { compileExpressions } from '../expressions/compile.ts';
import { rowsWhere } from '../keys/buckets.ts';
import { KeyTable } from '../keys/key-table.ts';
import { compareKeys, sortRows } from '../keys/radix-sort.ts';
import type { SortOrder, StepOf } from '../tasks/step.ts';
import type { Operator } from './operator.ts';
import { compileOrder } from './sort.ts';

const MIN_TRIM_ROWS = 64;

type KeysOf = (batch: Batch) => BytesVector;

const isByValue = ({ collation = 'value' }: SortOrder): boolean => collation === 'value';

/** A NaN is kept, for the full comparison to place. */
function rowsNotPast(values: Float64Array, bound: number, sign: number): Int32Array {
  const rows = new Int32Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) if (!(sign * values[row] > sign * bound)) rows[count++] = row;
  return rows.subarray(0, count);
}

/** The best rows so far of each group. They carry their group's id as an extra last column. */
class Leaders {
  keptBytes = 0;
  private readonly step: StepOf<'top'>;
  private readonly keysOf: KeysOf;
  private readonly boundKeysOf: KeysOf;
  private readonly groups: KeyTable;
  private batches: Batch[] = [];
  private rowCount = 0;
  private trimAt = MIN_TRIM_ROWS;
  /** The worst of the best, once there are enough and if there are no groups. */
  private last?: Batch;
  /** For each group that is full, the row in `keys` that later rows must reach; otherwise -1. */
  private bounds?: { keys: BytesVector; rows: Int32Array };

  constructor(step: StepOf<'top'>, keysOf: KeysOf, boundKeysOf: KeysOf) {
    this.step = step;
    this.keysOf = keysOf;
    this.boundKeysOf = boundKeysOf;
    this.groups = new KeyTable(typesOf(step.groupKeys));
  }

  /** Without groups, and with a plain number as the first key, most rows are ruled out by one comparison. */
  withinReach(batch: Batch): Batch {
    const { expr, descending } = this.step.order.keys[0];
    const [first, bound] = expr.op === 'column' ? [batch.columns[expr.index], this.last?.columns[expr.index]] : [];
    if (!first || !bound || bound.valid?.[0] === 0 || !isFixed(first) || !isFixed(bound) || first.valid) return batch;
    if (first.kind === 'wideLong' || bound.kind === 'wideLong') return batch;
    return takeBatch(batch, rowsNotPast(new Float64Array(first.values), bound.values[0], descending ? -1 : 1));
  }

  add(batch: Batch, groupKeys: Batch): void {
    const ids = this.groups.insert(groupKeys);
    let candidates: Batch = { length: batch.length, columns: [...batch.columns, fixedVector('int', ids, null)] };
    if (this.bounds) {
      const [keys, { keys: bounds, rows }] = [this.boundKeysOf(batch), this.bounds];
      const reaches = (row: number): boolean =>
        ids[row] >= rows.length || rows[ids[row]] < 0 || compareKeys(keys, row, bounds, rows[ids[row]]) <= 0;
      candidates = takeBatch(candidates, rowsWhere(batch.length, reaches));
    }
    this.batches.push({ length: candidates.length, columns: candidates.columns.map(compact) });
    this.rowCount += candidates.length;
    if (this.rowCount >= this.trimAt) this.trim();
  }

  /** Drops all but the best, which keep their order. */
  trim(): Batch {
    const { types, count } = this.step;
    const all = concatBatches(this.batches, [...types, INT]);
    const ids = (all.columns[types.length] as IntVector).values;
    const [counts, wanted] = [new Int32Array(this.groups.size), new Uint8Array(all.length)];
    const lastRows = new Int32Array(this.groups.size).fill(-1);
    for (const row of sortRows(this.keysOf(all))) {
      if (counts[ids[row]] >= count) continue;
      wanted[row] = 1;
      if (++counts[ids[row]] === count) lastRows[ids[row]] = row;
    }
    const full = rowsWhere(lastRows.length, (id) => lastRows[id] >= 0);
    const lasts = takeBatch(all, takeInts(lastRows, full));
    if (this.step.groupKeys.length === 0 && isByValue(this.step.order) && lasts.length > 0) this.last = lasts;
    const keys = this.boundKeysOf(lasts);
    for (let i = 0; i < full.length; i++) lastRows[full[i]] = i;
    this.bounds = { keys, rows: lastRows };
    const rows = rowsWhere(all.length, (row) => wanted[row] === 1);
    const kept = { length: rows.length, columns: all.columns.map((column) => compact(take(column, rows))) };
    [this.batches, this.rowCount, this.keptBytes] = [[kept], kept.length, totalByteSize(kept.columns)];
    this.trimAt = MIN_TRIM_ROWS + 2 * kept.length;
    return { length: kept.length, columns: kept.columns.slice(0, -1) };
  }
}

export async function topOperator(step: StepOf<'top'>, context: TaskContext): Promise<Operator> {
  const groupKeysOf = await compileExpressions(step.groupKeys, context);
  const keysOf = await compileOrder(step.order, context);
  // The first key alone rules out nearly every row. Strings order differently alone, so they need the whole key.
  const [first] = step.order.keys;
  const needsWholeKey = first.expr.type.kind === 'string' || !isByValue(step.order);
  const boundKeysOf = needsWholeKey ? keysOf : await compileOrder({ keys: [first] }, context);
  return async function* (batches) {
    let leaders = new Leaders(step, keysOf, boundKeysOf);
    let sliceRows = MIN_TRIM_ROWS;
    for await (const input of batches) {
      // Each slice is longer than the last, and sets a bound that spares sorting most of the next.
      for (let start = 0; start < input.length; sliceRows = Math.min(BATCH_ROWS, 8 * sliceRows)) {
        const end = Math.min(input.length, start + sliceRows);
        const batch = leaders.withinReach(sliceBatch(input, start, end));
        if (batch.length > 0) leaders.add(batch, { length: batch.length, columns: groupKeysOf(batch) });
        start = end;
      }
      if (leaders.keptBytes <= step.maxBytes) continue;
      yield* slicesOf(leaders.trim(), BATCH_ROWS);
      leaders = new Leaders(step, keysOf, boundKeysOf);
    }
    yield* slicesOf(leaders.trim(), BATCH_ROWS);
  };
}

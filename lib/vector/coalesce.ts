import type { DataType } from '../schema/types.ts';
import { compactBatch, totalByteSize } from './compact.ts';
import { concatBatches } from './concat.ts';
import type { Batch } from './vector.ts';

const SPARSE_ROWS = 4096;

/** Joins batches until each holds at least `bytes`, but for the last. */
export async function* coalesce(
  batches: AsyncIterable<Batch>,
  types: readonly DataType[],
  bytes: number,
): AsyncGenerator<Batch> {
  let [pending, pendingBytes] = [[] as Batch[], 0];
  for await (const batch of batches) {
    // A few rows can keep a large buffer alive, and would be counted as its size.
    const own = batch.length < SPARSE_ROWS && Number.isFinite(bytes) ? compactBatch(batch) : batch;
    pending.push(own);
    pendingBytes += totalByteSize(own.columns);
    if (pendingBytes < bytes) continue;
    const joined = concatBatches(pending, types);
    [pending, pendingBytes] = [[], 0];
    yield joined;
  }
  if (pending.length > 0) yield concatBatches(pending, types);
}

/** All the rows as one batch. */
export async function gather(batches: AsyncIterable<Batch>, types: readonly DataType[]): Promise<Batch> {
  for await (const batch of coalesce(batches, types, Number.POSITIVE_INFINITY)) return batch;
  return concatBatches([], types);
}

import { typesOf } from '../../schema/types.ts';
import { coalesce } from '../../vector/coalesce.ts';
import { compact, totalByteSize } from '../../vector/compact.ts';
import type { TaskContext } from '../../vector/source.ts';
import { takeBatch } from '../../vector/take.ts';
import type { Batch } from '../../vector/vector.ts';
import { packBatch } from '../../vector/wire.ts';
import { compileExpressions } from '../expressions/compile.ts';
import { bucketRows } from '../keys/buckets.ts';
import { hashKeys } from '../keys/hash.ts';
import { rangeFinder } from '../keys/ranges.ts';
import { compileOrder } from '../operators/sort.ts';
import { type PackedChunk, type Partitioning, type StageOutput, UNSPLIT } from './stage.ts';

/** Unsplit chunks need only be large enough that their headers do not count. */
const UNSPLIT_CHUNK_BYTES = 2 ** 18;

type Splitter = (batch: Batch) => PackedChunk[];

const pack = (batch: Batch, partition: number): PackedChunk => ({
  rows: batch.length,
  partition,
  bytes: packBatch(batch),
});

function split(batch: Batch, partitions: Int32Array, count: number): PackedChunk[] {
  const { rows, offsets } = bucketRows(partitions, count);
  const chunks: PackedChunk[] = [];
  for (let partition = 0; partition < count; partition++) {
    const own = rows.subarray(offsets[partition], offsets[partition + 1]);
    if (own.length > 0) chunks.push(pack(own.length === batch.length ? batch : takeBatch(batch, own), partition));
  }
  return chunks;
}

async function compileSplitter(partitioning: Partitioning, context: TaskContext): Promise<Splitter> {
  if (partitioning.kind === 'range') {
    const [keysOf, findRanges] = [await compileOrder(partitioning.order, context), rangeFinder(partitioning.bounds)];
    return (batch) => split(batch, findRanges(keysOf(batch)), partitioning.bounds.length + 1);
  }
  const { keys, count, seed } = partitioning;
  const evaluate = await compileExpressions(keys, context);
  return (batch) => {
    const hashes = hashKeys(evaluate(batch), typesOf(keys), batch.length, seed);
    for (let row = 0; row < hashes.length; row++) hashes[row] = Math.imul(hashes[row] >>> 16, count) >>> 16;
    return split(batch, hashes, count);
  };
}

/** A function from a task's rows to the chunks that the next stage reads. */
export async function compileChunkOutput(
  { types, partitioning, bufferBytes }: StageOutput & { kind: 'chunks' },
  context: TaskContext,
): Promise<(batches: AsyncIterable<Batch>) => AsyncIterable<PackedChunk[]>> {
  const splitter = partitioning && (await compileSplitter(partitioning, context));
  const splitFrom = partitioning?.kind === 'hash' ? partitioning.splitFrom : 0;
  return async function* (batches) {
    const bytes = splitter ? bufferBytes : Math.min(bufferBytes, UNSPLIT_CHUNK_BYTES);
    let first = true;
    for await (const batch of coalesce(compacted(batches), types, bytes)) {
      const small = first && totalByteSize(batch.columns) < Math.min(splitFrom, bytes);
      yield splitter && !small ? splitter(batch) : [pack(batch, UNSPLIT)];
      first = false;
    }
  };
}

/** So that waiting batches hold, and are counted as, only their own rows. */
async function* compacted(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
  for await (const { length, columns } of batches) yield { length, columns: columns.map(compact) };
}

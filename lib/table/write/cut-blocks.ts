import type { DataType } from '../../schema/types.ts';
import { packList } from '../../vector/compact.ts';
import { concatBatches } from '../../vector/concat.ts';
import { sliceBatch } from '../../vector/slice.ts';
import { type Batch, isFixed, type Vector } from '../../vector/vector.ts';

/** Over all groups. A single row may be larger. */
const BLOCK_BYTES = 16 * 2 ** 20;

function sum<T>(items: readonly T[], size: (item: T) => number): number {
  return items.reduce((total, item) => total + size(item), 0);
}

/** About how many bytes these very rows take, whatever else their memory holds. */
function weigh(vector: Vector): number {
  if (isFixed(vector)) return vector.values.byteLength;
  let bytes = 4 * vector.length;
  switch (vector.kind) {
    case 'bytes': {
      const { starts, ends } = vector;
      for (let row = 0; row < starts.length; row++) bytes += ends[row] - starts[row];
      return bytes;
    }
    case 'dictionary': {
      const [{ starts, ends }, { codes }] = [vector.entries, vector];
      for (let row = 0; row < codes.length; row++) bytes += ends[codes[row]] - starts[codes[row]];
      return bytes;
    }
    case 'record':
      return sum(vector.fields, weigh);
    case 'list':
      return bytes + weigh(packList(vector).items);
    case 'variant': {
      const means = vector.members.map((member) => weigh(member.vector) / (member.vector.length || 1));
      return vector.tags.reduce((total, tag) => total + (means[tag] ?? 0), bytes);
    }
  }
}

interface Rows {
  batch: Batch;
  bytes: number;
}

/** Even slices that each fit a block. */
function* fittingSlices(batch: Batch, blockRows: number): Generator<Rows> {
  const bytes = batch.length > blockRows ? 0 : sum(batch.columns, weigh);
  const count = Math.min(batch.length, Math.ceil(Math.max(batch.length / blockRows, bytes / BLOCK_BYTES)));
  if (count === 1) return yield { batch, bytes };
  const edge = (i: number): number => Math.floor((batch.length * i) / count);
  for (let i = 0; i < count; i++) yield* fittingSlices(sliceBatch(batch, edge(i), edge(i + 1)), blockRows);
}

/** The same rows in batches that each make one block. A batch of a good size is not copied. */
export async function* cutBlocks(
  batches: AsyncIterable<Batch>,
  types: DataType[],
  blockRows: number,
): AsyncGenerator<Rows> {
  let [pending, rows, bytes] = [[] as Batch[], 0, 0];
  for await (const batch of batches) {
    for (const slice of fittingSlices(batch, blockRows)) {
      if (rows > 0 && (rows + slice.batch.length > blockRows || bytes + slice.bytes > BLOCK_BYTES)) {
        yield { batch: concatBatches(pending, types), bytes };
        [pending, rows, bytes] = [[], 0, 0];
      }
      pending.push(slice.batch);
      rows += slice.batch.length;
      bytes += slice.bytes;
    }
  }
  if (rows > 0) yield { batch: concatBatches(pending, types), bytes };
}

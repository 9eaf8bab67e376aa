import { joinPath } from '../../fs/paths.ts';
import type { Layout } from '../../schema/layout.ts';
import { typesOf } from '../../schema/types.ts';
import { MAX_KEY_BYTES, NO_KEY } from '../../tfile/layout.ts';
import type { WriterTask } from '../../vector/sink.ts';
import type { TaskContext } from '../../vector/source.ts';
import type { Batch, BytesVector } from '../../vector/vector.ts';
import { firstOutOfOrder, keyAt } from '../key-bounds.ts';
import { encodeKeys } from '../keys.ts';
import { MAX_BLOCK_ROWS } from '../metadata/block-index.ts';
import { BYTE_ORDER } from '../metadata/names.ts';
import type { Part, PartFile } from '../metadata/part-list.ts';
import { accessOfGroups } from './access.ts';
import { cutBlocks } from './cut-blocks.ts';
import { PartWriter } from './part-writer.ts';
import { declaredOrRefused, outOfOrder, RowRefusal } from './refusal.ts';
import { splitOut } from './split.ts';

/** A block of tuples is inflated whole, even for one row, so it is kept smaller than a block of pages. */
const TUPLE_BLOCK_ROWS = 16_384;

export interface WriteJob {
  /** The staged table's folder. */
  path: string;
  layout: Layout;
  sortColumns: string[];
}

/** A part as a task leaves it, under a hidden name. */
export interface WrittenPart extends Omit<Part, 'file'> {
  /** One for each group. */
  files: PartFile[];
  /** About how many bytes the rows take in memory. */
  bytes: number;
}

export type WritePiece = { part: WrittenPart } | { refusal: RowRefusal };

function keysOf({ layout: { schema }, sortColumns }: WriteJob, batch: Batch, previous: Uint8Array): BytesVector {
  const positions = sortColumns.map((name) => schema.findIndex((field) => field.name === name));
  const columns = positions.map((i) => declaredOrRefused(batch.columns[i], schema[i].type, schema[i].name));
  const keys = encodeKeys(columns, typesOf(positions.map((i) => schema[i])));
  for (let row = 0; row < keys.length; row++) {
    if (keys.ends[row] - keys.starts[row] <= MAX_KEY_BYTES) continue;
    const cause = `its sort key (${sortColumns.join(', ')}) is over the limit of 64 KiB`;
    throw new RowRefusal(row, 'limit.key-size', cause, 'sort by shorter columns');
  }
  const misplaced = firstOutOfOrder(keys, previous);
  if (misplaced >= 0) throw outOfOrder(misplaced, sortColumns);
  return keys;
}

async function writeBlock(job: WriteJob, writers: PartWriter[], part: WrittenPart, batch: Batch): Promise<void> {
  const { schema, groups } = job.layout;
  const keys = job.sortColumns.length > 0 ? keysOf(job, batch, part.lastKey) : null;
  for (const [i, group] of groups.entries()) {
    const columns = group.columns.map((column) => splitOut(batch, schema, column));
    await writers[i].writeBlock({ length: batch.length, columns }, keys);
  }
  if (keys && part.rows === 0) part.firstKey = keyAt(keys, 0);
  if (keys) part.lastKey = keyAt(keys, batch.length - 1);
  part.rows += batch.length;
}

async function closeAll(writers: PartWriter[]): Promise<void> {
  const results = await Promise.allSettled(writers.map((writer) => writer.close()));
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

/** Writes a task's rows as one part in every group, with blocks that cover the same rows. No rows make no part. */
export async function* writePart(
  job: WriteJob,
  { attempt }: WriterTask,
  batches: AsyncIterable<Batch>,
  { fs }: TaskContext,
): AsyncGenerator<WritePiece> {
  const { schema, groups } = job.layout;
  const blockRows = groups.every(({ serializer }) => serializer === 'columnar') ? MAX_BLOCK_ROWS : TUPLE_BLOCK_ROWS;
  const part: WrittenPart = { name: `_${attempt}`, rows: 0, firstKey: NO_KEY, lastKey: NO_KEY, files: [], bytes: 0 };
  const access = accessOfGroups(job);
  const writers: PartWriter[] = [];
  try {
    for await (const { batch, bytes } of cutBlocks(batches, typesOf(schema), blockRows)) {
      for (const group of groups.slice(writers.length)) {
        writers.push(
          await PartWriter.create(fs, joinPath(job.path, group.name, part.name), group, access[writers.length]),
        );
      }
      await writeBlock(job, writers, part, batch);
      part.bytes += bytes;
    }
    for (const writer of writers) part.files.push(await writer.finish(job.sortColumns.length > 0 ? BYTE_ORDER : ''));
  } catch (error) {
    await closeAll(writers).catch(() => {});
    if (!(error instanceof RowRefusal)) throw error;
    return yield { refusal: { ...error, row: part.rows + error.row } };
  }
  await closeAll(writers);
  if (part.rows > 0) yield { part };
}

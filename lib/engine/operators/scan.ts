import { findReader } from '../../formats/registry.ts';
import type { ScanBatch, TaskContext } from '../../vector/source.ts';
import { take } from '../../vector/take.ts';
import type { Batch, Vector } from '../../vector/vector.ts';
import { compileFilter } from '../expressions/compile.ts';
import { columnsUsed } from '../plan/expr.ts';
import type { Feed, ScanInput } from '../tasks/stage.ts';

/** Decodes the filter's columns first, and the others only for the rows that pass. */
export async function prepareScan(
  scan: ScanInput,
  context: TaskContext,
): Promise<(feed: Feed) => AsyncIterable<Batch>> {
  const read = typeof scan.reader === 'string' ? await findReader(scan.reader) : scan.reader;
  const select = scan.filter && (await compileFilter(scan.filter, context));
  const early = columnsUsed(scan.filter ? [scan.filter] : []);
  const outputs = Array.from({ length: scan.outputCount }, (_, position) => position);
  const late = outputs.filter((position) => !early.includes(position));

  async function decode(batch: ScanBatch): Promise<Batch> {
    if (!select) return { length: batch.length, columns: await batch.read(outputs, null) };
    const columns: Vector[] = [];
    (await batch.read(early, null)).forEach((column, i) => {
      columns[early[i]] = column;
    });
    const rows = select({ length: batch.length, columns });
    if (rows?.length === 0) return { length: 0, columns: [] };
    for (const position of early)
      if (rows && position < outputs.length) columns[position] = take(columns[position], rows);
    (await batch.read(late, rows)).forEach((column, i) => {
      columns[late[i]] = column;
    });
    return { length: rows?.length ?? batch.length, columns: columns.slice(0, outputs.length) };
  }

  return async function* ({ piece }) {
    for await (const batch of read(scan.job, piece, context)) yield await decode(batch);
  };
}

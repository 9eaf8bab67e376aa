/* What the table, as it is, holds and costs. */
import { throwIfCancelled } from '../../diagnostics/errors.ts';
import type { FileSystem } from '../../fs/file-system.ts';
import { typesOf } from '../../schema/types.ts';
import { storedSizeOf } from '../../table/metadata/block-index.ts';
import type { Run, ScanJob, ScanPiece } from '../../table/scan/job.ts';
import { readSplit } from '../../table/scan/read.ts';
import type { TableSource } from '../../table/source.ts';
import { compact } from '../../vector/compact.ts';
import { concatBatches } from '../../vector/concat.ts';
import type { ScanPlan, ScanRequest } from '../../vector/source.ts';
import type { Batch } from '../../vector/vector.ts';
import { requestOf, type TableScan } from './uses.ts';

const MAX_SAMPLE_ROWS = 262_144;
const MAX_SAMPLE_BYTES = 48 * 2 ** 20;

/** Rows are sampled in stretches, since how well they compress depends on their neighbours. */
const STRETCHES = 16;

async function planRuns(source: TableSource, request: ScanRequest): Promise<{ job: ScanJob; runs: Run[] }> {
  const { job, splits } = (await source.plan(request)) as ScanPlan<ScanJob, ScanPiece>;
  const runs = splits.flatMap(({ piece }) => piece.streams.flat());
  // Where a sorted table is cut between two keys, both splits list the run.
  return { job, runs: [...new Set(runs)] };
}

/** The stored bytes of the blocks and pages that a scan cannot skip. */
export async function bytesRead(source: TableSource, { uses, predicate, limit }: TableScan): Promise<number> {
  const { job, runs } = await planRuns(source, { columns: uses.map(requestOf), predicate, limit });
  let bytes = 0;
  job.tables[0]?.groups.forEach(({ serializer, wanted }, group) => {
    if (wanted.length === 0) return;
    for (const { pages } of new Set(runs.map(({ blocks }) => blocks[group]))) {
      bytes += storedSizeOf(serializer === 'columnar' ? wanted.map(({ index }) => pages[index]) : pages);
    }
  });
  return bytes;
}

/** The first `share` of each of several equal stretches of the rows. */
function sampledRuns(runs: Run[], rows: number, share: number): Run[] {
  if (share >= 1) return runs;
  const [stretch, sampled] = [Math.ceil(rows / STRETCHES), [] as Run[]];
  let rowsBefore = 0;
  for (const run of runs) {
    for (let first = 0; first < rows; first += stretch) {
      const from = run.start + first - rowsBefore;
      const [start, end] = [Math.max(run.start, from), Math.min(run.end, from + Math.ceil(stretch * share))];
      if (start < end) sampled.push({ ...run, start, end });
    }
    rowsBefore += run.end - run.start;
  }
  return sampled;
}

/** Rows from all over the table, in its order; all of them if it is small. */
export async function sampleOf(
  source: TableSource,
  fs: FileSystem,
  rows: number,
  signal?: AbortSignal,
): Promise<Batch> {
  const positions = source.schema.map((_, index) => index);
  const { job, runs } = await planRuns(source, { columns: positions.map((index) => ({ index })) });
  const share = Math.min(MAX_SAMPLE_ROWS / rows, MAX_SAMPLE_BYTES / source.estimatedBytes);
  const piece = { streams: [sampledRuns(runs, rows, share)] };
  const batches: Batch[] = [];
  for await (const batch of readSplit(job, piece, { fs })) {
    throwIfCancelled(signal);
    batches.push({ length: batch.length, columns: (await batch.read(positions, null)).map(compact) });
  }
  return concatBatches(batches, typesOf(source.schema));
}

import type { Span } from '../../diagnostics/diagnostic.ts';
import { chooseRanges, type KeySample } from '../keys/ranges.ts';
import type { TaskResult } from '../tasks/scheduler.ts';
import { type Chunk, sizeOf } from '../tasks/stage.ts';
import type { SortOrder } from '../tasks/step.ts';
import { bytesOf, chunkFeed, type Flow, flowOfFeeds, unionOf, withStep } from './flow.ts';
import type { Runner } from './runner.ts';
import { byPartition } from './shuffle.ts';

/** Ranges that come out too large because of this limit are sorted by splitting them again. */
const MAX_RANGES = 512;

export interface Sorting {
  runner: Runner;
  order: SortOrder;
  span?: Span;
}

/** The same rows as a flow's sort keys, where reading only those is much cheaper than reading everything. */
export interface KeysAlone {
  flow: Flow;
  order: SortOrder;
}

/** Sorts by cutting the keys into ranges that each fit in memory. Equal keys share a feed and keep their order. */
export async function sortFlow(flow: Flow, sorting: Sorting, keysAlone?: KeysAlone): Promise<Flow> {
  const { runner, order, span } = sorting;
  if (keysAlone && bytesOf(flow) > runner.budget.maxPartitionBytes) {
    const sampled = withStep(keysAlone.flow, { kind: 'sampleKeys', order: keysAlone.order, span });
    const results = await runner.materialise(withStep(sampled, { kind: 'project', expressions: [] }, []), 'sample');
    return sortByRanges(flow, results, sorting);
  }
  const results = await runner.materialise(withStep(flow, { kind: 'sampleKeys', order, span }), 'sort');
  const chunks = results.flatMap((result) => result.chunks);
  if (sizeOf(chunks) <= runner.budget.maxPartitionBytes / 8) return sortInOneTask(chunks, flow, sorting);
  return sortByRanges(runner.flowOf(chunks, flow.types), results, sorting);
}

function sortInOneTask(chunks: Chunk[], { types }: Flow, { order, span }: Sorting): Flow {
  return withStep(flowOfFeeds(chunks.length ? [chunkFeed(chunks)] : [], types), { kind: 'sort', order, span });
}

async function sortByRanges(flow: Flow, sampled: TaskResult[], sorting: Sorting): Promise<Flow> {
  const { runner, order } = sorting;
  const { maxPartitionBytes } = runner.budget;
  const [bytes, rows] = [bytesOf(flow), sampled.reduce((sum, result) => sum + result.rows, 0)];
  // Small sorts still get several ranges, for several threads.
  const rangeCount = Math.min(MAX_RANGES, Math.max(4, bytes / (maxPartitionBytes / 3)));
  const { bounds, uniform } = chooseRanges(
    sampled.flatMap(({ notes }) => notes as KeySample[]),
    rows / Math.floor(rangeCount),
  );
  const results = await runner.materialise(flow, 'sort', { kind: 'range', order, bounds });
  const ranges = byPartition(
    results.flatMap(({ chunks }) => chunks),
    bounds.length + 1,
  );
  const total = sizeOf(ranges.flat());
  const flows: Flow[] = [];
  for (const [range, chunks] of ranges.entries()) {
    const size = sizeOf(chunks);
    if (size === 0) continue;
    if (uniform.includes(range)) flows.push(flowOfFeeds([chunkFeed(chunks)], flow.types));
    else if (size <= maxPartitionBytes || size === total) flows.push(sortInOneTask(chunks, flow, sorting));
    else flows.push(await sortFlow(runner.flowOf(chunks, flow.types), sorting));
  }
  return unionOf(flows, flow.types);
}

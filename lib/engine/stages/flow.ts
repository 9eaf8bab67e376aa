import type { DataType } from '../../schema/types.ts';
import { type Chunk, type Feed, type Pipeline, sizeOf } from '../tasks/stage.ts';
import type { Side, Step, StepBody } from '../tasks/step.ts';

/** Rows that are ready to be computed by one stage: the feeds of each segment, in order. */
export interface Flow {
  types: DataType[];
  segments: Segment[];
  /** Whether rows with equal keys share a feed, as the scan was asked. */
  aligned?: boolean;
}

export interface Segment {
  pipeline: Pipeline;
  feeds: Feed[];
}

export const feedsOf = (flow: Flow): Feed[] => flow.segments.flatMap((segment) => segment.feeds);

export const bytesOf = (flow: Flow): number => feedsOf(flow).reduce((sum, feed) => sum + feed.bytes, 0);

export const chunkFeed = (chunks: Chunk[]): Feed => ({ chunks, bytes: sizeOf(chunks) });

export function flowOfFeeds(feeds: Feed[], types: DataType[]): Flow {
  return { types, segments: [{ pipeline: { steps: [] }, feeds }] };
}

/** Chunks in order, dealt into feeds of about `bytes`. */
export function flowOfChunks(chunks: Chunk[], types: DataType[], bytes: number): Flow {
  const runs = runsOf(chunks, (chunk) => chunk.size, bytes);
  return flowOfFeeds(runs.map(chunkFeed), types);
}

/** Gathers neighbours while they stay within `limit`. */
export function runsOf<T>(items: readonly T[], size: (item: T) => number, limit: number): T[][] {
  const runs: T[][] = [];
  let filled = Number.POSITIVE_INFINITY;
  for (const item of items) {
    if (filled + size(item) > limit) {
      runs.push([]);
      filled = 0;
    }
    runs[runs.length - 1].push(item);
    filled += size(item);
  }
  return runs;
}

export function withStep(flow: Flow, body: StepBody & Pick<Step, 'span'>, types = flow.types): Flow {
  const step: Step = { ...body, types: flow.types };
  const segments = flow.segments.map(({ pipeline, feeds }) => ({
    pipeline: { ...pipeline, steps: [...pipeline.steps, step] },
    feeds,
  }));
  return { ...flow, types, segments };
}

export function unionOf(flows: Flow[], types: DataType[]): Flow {
  return { types, segments: flows.flatMap((flow) => flow.segments) };
}

export function pinned(chunks: Chunk[]): Chunk[] {
  for (const chunk of chunks) chunk.pinned = true;
  return chunks;
}

/** Chunks that every task reads whole. */
export function broadcastSide(chunks: Chunk[], types: DataType[]): Side {
  return { pipeline: { steps: [] }, types, feeds: [chunkFeed(pinned(chunks))] };
}

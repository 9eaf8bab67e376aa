import { type Chunk, rowsOf } from '../tasks/stage.ts';
import { type Flow, feedsOf, flowOfFeeds, withStep } from './flow.ts';
import type { Runner } from './runner.ts';

/** The feeds from `start` up to but not including `end`. */
function someFeeds({ types, segments }: Flow, start: number, end: number): Flow {
  let first = 0;
  const cut = segments.map(({ pipeline, feeds }) => {
    first += feeds.length;
    const offset = first - feeds.length;
    return { pipeline, feeds: feeds.slice(Math.max(0, start - offset), Math.max(0, end - offset)) };
  });
  return { types, segments: cut.filter(({ feeds }) => feeds.length > 0) };
}

/** Runs ever more tasks until they have given enough rows, so a small limit reads little of a large input. */
export async function limitFlow(input: Flow, count: number, runner: Runner): Promise<Flow> {
  const feedCount = feedsOf(input).length;
  if (feedCount <= 1) return { ...withStep(input, { kind: 'limit', count }), aligned: false };
  let chunks: Chunk[] = [];
  for (let start = 0, end = 1; start < feedCount && rowsOf(chunks) < count; start = end, end = 4 * end + 1) {
    const round = withStep(someFeeds(input, start, end), { kind: 'limit', count: count - rowsOf(chunks) });
    chunks = chunks.concat(await runner.chunksOf(round, 'limit'));
  }
  const slot = runner.newSlot();
  let rowsBefore = 0;
  const feeds = feedsOf(runner.flowOf(chunks, input.types)).map((feed) => {
    const offsets = { [slot]: rowsBefore };
    rowsBefore += rowsOf(feed.chunks ?? []);
    return { ...feed, offsets };
  });
  const needed = feeds.filter(({ offsets }) => offsets[slot] < count);
  return withStep(flowOfFeeds(needed, input.types), { kind: 'limit', count, slot });
}

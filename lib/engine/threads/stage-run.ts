import { throwIfCancelled } from '../../diagnostics/errors.ts';
import type { Outcome } from '../tasks/scheduler.ts';
import { type Chunk, chunksOf, type Emission, type Stage, type Task, type TaskSummary } from '../tasks/stage.ts';
import type { ChunkStore } from './chunk-store.ts';
import { InlineLane } from './inline-lane.ts';
import type { Lane, LaneListener } from './lane.ts';

interface TaskProgress {
  pieces: { piece: unknown; consumed: () => void }[];
  chunks: Chunk[];
  summary?: TaskSummary;
}

/** Deals one stage's tasks out to lanes as they come free, and puts what comes back in task order. */
export class StageRun implements LaneListener {
  private readonly tasks: Task[];
  private readonly lanes: Lane[];
  private readonly store: ChunkStore;
  private readonly progress: TaskProgress[];
  private nextTask = 0;
  /** That of the earliest task, so that the message does not depend on which thread was faster. */
  private failure?: { index: number; error: unknown };
  private wake?: () => void;

  constructor(tasks: Task[], lanes: Lane[], store: ChunkStore) {
    this.tasks = tasks;
    this.lanes = lanes;
    this.store = store;
    this.progress = tasks.map(() => ({ pieces: [], chunks: [] }));
  }

  async *outcomes(stage: Stage, signal: AbortSignal | undefined): AsyncGenerator<Outcome, void> {
    const onAbort = (): void => this.wake?.();
    signal?.addEventListener('abort', onAbort);
    try {
      for (const lane of this.lanes) lane.begin(stage, this);
      this.ready();
      for (const index of this.tasks.keys()) yield* this.outcomesOf(index, signal);
    } finally {
      signal?.removeEventListener('abort', onAbort);
      this.nextTask = this.tasks.length;
      await Promise.all(this.lanes.map((lane) => lane.end()));
    }
  }

  private async *outcomesOf(index: number, signal: AbortSignal | undefined): AsyncGenerator<Outcome, void> {
    const progress = this.progress[index];
    for (;;) {
      throwIfCancelled(signal);
      const next = progress.pieces.shift();
      if (next) {
        yield { kind: 'piece', piece: next.piece };
        next.consumed();
      } else if (this.failure && (this.failure.index <= index || index >= this.nextTask)) throw this.failure.error;
      else if (progress.summary) break;
      else {
        await new Promise<void>((resolve) => {
          this.wake = resolve;
        });
      }
    }
    yield { kind: 'done', result: { ...progress.summary, chunks: progress.chunks } };
  }

  ready(): void {
    try {
      for (const lane of this.lanes) if (lane.load === 0) this.give(lane);
      // While the calling thread computes it cannot hand out work, so workers get one task ahead until near the end.
      for (const lane of this.lanes) {
        const plenty = this.tasks.length - this.nextTask > this.lanes.length;
        if (plenty && lane.load === 1 && !(lane instanceof InlineLane)) this.give(lane);
      }
    } catch (error) {
      this.failed(0, error);
    }
  }

  private give(lane: Lane): void {
    if (!this.failure && this.nextTask < this.tasks.length) lane.give(this.tasks[this.nextTask++]);
  }

  emitted(index: number, emission: Emission, consumed: () => void): void {
    const progress = this.progress[index];
    if (emission.kind === 'piece') {
      progress.pieces.push({ piece: emission.piece, consumed });
      this.wake?.();
      return;
    }
    try {
      for (const chunk of emission.chunks) progress.chunks.push(this.store.keep(chunk));
    } catch (error) {
      this.failed(0, error);
    }
    consumed();
  }

  finished(index: number, summary: TaskSummary): void {
    for (const chunk of chunksOf(this.tasks[index].feed)) this.store.release(chunk);
    this.progress[index].summary = summary;
    this.wake?.();
  }

  failed(index: number, error: unknown): void {
    if (!this.failure || index < this.failure.index) this.failure = { index, error };
    this.wake?.();
  }
}

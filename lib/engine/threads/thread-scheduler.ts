import { availableParallelism, tmpdir } from 'node:os';
import type { Budget } from '../budget.ts';
import type { RunOptions } from '../run-options.ts';
import type { Scheduler } from '../tasks/scheduler.ts';
import { isThreadBound, type Stage, type Task } from '../tasks/stage.ts';
import { ChunkStore } from './chunk-store.ts';
import { InlineLane } from './inline-lane.ts';
import type { Lane } from './lane.ts';
import { LateLane } from './late-lane.ts';
import { StageRun } from './stage-run.ts';

/** With more threads than this, the calling thread is busy enough handing out tasks. */
const MAX_THREADS_WITH_CALLER = 4;

async function lanesFor(stage: Stage, tasks: Task[], budget: Budget): Promise<Lane[]> {
  const bytes = tasks.reduce((sum, task) => sum + task.feed.bytes, 0);
  const threads = tasks.length > 1 && bytes >= budget.threadedFrom ? Math.min(budget.threads(), tasks.length) : 1;
  if (threads === 1 || isThreadBound(stage)) return [new InlineLane()];
  const { borrowWorker, idleWorkers } = await import('./worker-lane.ts');
  const lanes: Lane[] = threads > MAX_THREADS_WITH_CALLER ? [] : [new InlineLane()];
  while (lanes.length < threads) {
    // Early in a small run, the last core is of more use to V8's compiler than to a thread that is not yet warm.
    const waits =
      bytes < budget.maxPartitionBytes && idleWorkers() === 0 && lanes.length === availableParallelism() - 1;
    lanes.push(waits && lanes.length > 0 ? new LateLane(borrowWorker) : borrowWorker());
  }
  return lanes;
}

/** Runs tasks on this machine: small stages on the calling thread, and others on worker threads too. */
export function threadScheduler({ files, signal }: RunOptions, budget: Budget): Scheduler {
  const store = new ChunkStore(budget.heldBytes, files.properties['pig.temp.dir'] ?? tmpdir());
  return {
    async *run(stage, tasks) {
      yield* new StageRun(tasks, await lanesFor(stage, tasks, budget), store).outcomes(stage, signal);
    },
    close: () => store.close(),
  };
}

import { availableParallelism, totalmem } from 'node:os';
import { UsageError } from '../diagnostics/errors.ts';
import type { RunOptions } from './run-options.ts';

const MB = 2 ** 20;

/** About what one thread needs to work on a partition: its input, hash table or sort keys, and output. */
const BYTES_PER_THREAD = 192 * MB;

/**
 * How one memory budget is shared out. The sizes that decide task boundaries follow from the
 * budget alone, and are the same for every budget from 512 MB up.
 */
export interface Budget {
  threads(): number;
  /** Chunks that wait between stages spill beyond this. */
  heldBytes: number;
  /** A partition that is larger is split again before it is sorted, grouped or built into a table. */
  maxPartitionBytes: number;
  /** A join side that is no larger goes whole to every thread. */
  broadcastBytes: number;
  /** A stage with less input is over before a worker could start. */
  threadedFrom: number;
}

function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY);
}

export function budgetOf({ memory = machineMemory() / 2, threads }: RunOptions): Budget {
  if (!(memory > 0)) throw new UsageError('usage.memory', `the memory budget must be above 0, not ${memory}`);
  if (threads !== undefined && !(Number.isInteger(threads) && threads > 0)) {
    throw new UsageError('usage.threads', `the number of threads must be a whole number above 0, not ${threads}`);
  }
  const maxPartitionBytes = Math.max(16_384, Math.min(32 * MB, memory / 16));
  return {
    threads: () => threads ?? Math.max(1, Math.min(availableParallelism(), Math.floor(memory / BYTES_PER_THREAD))),
    heldBytes: memory / (memory > 2048 * MB ? 2 : 4),
    maxPartitionBytes,
    broadcastBytes: maxPartitionBytes,
    threadedFrom: Math.min(2 * MB, maxPartitionBytes),
  };
}

import type { Writer } from '../vector/sink.ts';
import type { Reader } from '../vector/source.ts';
import { readSplit } from './scan/read.ts';

// The halves of a table's source and sink that run in tasks, which find them under the name "table".

export const reader = readSplit as Reader;

/** A scan does not pay for loading the writer. */
export const writer: Writer = async function* (job, task, batches, context) {
  const { writePart } = await import('./write/write-part.ts');
  yield* (writePart as Writer)(job, task, batches, context);
};

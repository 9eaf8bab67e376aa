import type { Reader, TaskContext } from '../../vector/source.ts';
import type { Vector } from '../../vector/vector.ts';
import { type Chunk, type Cut, readChunks, type TextRange } from './chunks.ts';
import { locatingFaults, throwLocated } from './fault.ts';
import { lazyBatches } from './fields.ts';
import type { TextScan } from './text-source.ts';

/** The rows of one chunk, and how to read a column for some of them. */
export interface ParsedChunk {
  rows: Int32Array;
  read(column: number, rows: Int32Array): Vector;
}

/** Reads one range of one file, chunk after chunk. */
export interface RangeParser {
  /** The default is at line ends. */
  cut?: Cut;
  parse(chunk: Chunk): ParsedChunk;
  /** Called after the last chunk. */
  finish?(): void;
}

export type OpenParser<Settings> = (job: TextScan<Settings>, range: TextRange, context: TaskContext) => RangeParser;

/** The reader for a `textSource`. A `TextFault` thrown at any point gets its file and line. */
export function recordReader<Settings>(open: OpenParser<Settings>): Reader<TextScan<Settings>, TextRange[]> {
  return async function* (job, ranges, context) {
    for (const range of ranges) {
      const parser = open(job, range, context);
      try {
        for await (const chunk of readChunks(context.fs, range, parser.cut)) {
          const { rows, read } = parser.parse(chunk);
          for (const batch of lazyBatches(rows, job.columns, read)) yield locatingFaults(context.fs, range.file, batch);
        }
        parser.finish?.();
      } catch (error) {
        await throwLocated(context.fs, range.file, error);
      }
    }
  };
}

import { tableToIPC } from '@uwdata/flechette';
import { Tallies } from '../../diagnostics/tally.ts';
import type { Schema } from '../../schema/types.ts';
import type { Batch, Vector } from '../../vector/vector.ts';
import { shapesOfSchema } from '../typed/shape.ts';
import { rawColumns } from '../typed/to-raw.ts';
import { arrowTable } from './to-arrow.ts';

export async function arrowStreamOf(schema: Schema, batches: AsyncIterable<Batch>): Promise<Uint8Array> {
  const [job, tallies] = [{ schema, columns: shapesOfSchema(schema, 'Arrow') }, new Tallies()];
  const raw: Vector[][] = [];
  for await (const batch of batches) if (batch.length > 0) raw.push(rawColumns(batch, job, tallies));
  return tableToIPC(arrowTable(job, raw), { format: 'stream' }) as Uint8Array;
}

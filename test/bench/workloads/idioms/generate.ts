import { fileURLToPath } from 'node:url';
import { storeTables } from '../../scripts.ts';
import { generate as generateVisits } from '../visits/generate.ts';

/** Everyday queries over the tables of the visits workload. */
export async function generate(data, rows, options) {
  await generateVisits(data, rows);
  storeTables({ workload: fileURLToPath(new URL('../visits', import.meta.url)), data, options });
}

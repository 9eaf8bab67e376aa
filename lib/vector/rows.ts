import { generatedLoop, rowLoop } from './generate.ts';
import { remembering } from './remembering.ts';
import type { Vector } from './vector.ts';

/** A loop of its own for each class of array, with nulls and without. */
const listerFor = remembering((shape) => {
  const isWanted = `((values[i] === wanted) | 0)${shape.endsWith('Nullable') ? ' & valid[i]' : ''}`;
  const body = `rows[carry] = i; carry = (carry + (${isWanted})) | 0;`;
  return generatedLoop(`rowsWhere${shape}`, 'values, wanted, valid, rows', body);
});

/** The rows that are not null and hold `wanted`. */
export function rowsWhere(values: Int32Array | Uint8Array, wanted: number, valid: Uint8Array | null): Int32Array {
  const rows = new Int32Array(values.length);
  const list = listerFor(`${values.constructor.name}${valid ? 'Nullable' : ''}`);
  return rows.subarray(0, list(values.length, values, wanted, valid, rows));
}

const intersect = rowLoop<[Uint8Array, Uint8Array]>('intersect', 'joint, valid', 'joint[i] &= valid[i];');

/** The validity of a result that is null wherever one of the vectors is. */
export function jointValidity(vectors: readonly Pick<Vector, 'valid'>[]): Uint8Array | null {
  const flags = vectors.flatMap(({ valid }) => (valid ? [valid] : []));
  if (flags.length <= 1) return flags[0] ?? null;
  const joint = flags[0].slice();
  for (const valid of flags.slice(1)) intersect(joint.length, joint, valid);
  return joint;
}

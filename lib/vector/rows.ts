import { generatedLoop, rowLoop } from './generate.ts';
import type { Vector } from './vector.ts';

/** The rows that are not null and hold `wanted`. */
export function rowsWhere(values: Int32Array | Uint8Array, wanted: number, valid: Uint8Array | null): Int32Array {
  const rows = new Int32Array(values.length);
  const body = `rows[carry] = i; carry = (carry + (((values[i] === wanted) | 0)${valid ? ' & valid[i]' : ''})) | 0;`;
  const list = generatedLoop(`rowsWhere${values.constructor.name}`, 'values, wanted, valid, rows', body);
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

import type { Vector } from './vector.ts';

/** The rows that are not null and hold `wanted`. */
export function rowsWhere(values: Int32Array | Uint8Array, wanted: number, valid: Uint8Array | null): Int32Array {
  const rows = new Int32Array(values.length);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    rows[count] = row;
    count += +(values[row] === wanted) & (valid === null ? 1 : valid[row]);
  }
  return rows.subarray(0, count);
}

/** The validity of a result that is null wherever one of the vectors is. */
export function jointValidity(vectors: readonly Pick<Vector, 'valid'>[]): Uint8Array | null {
  const flags = vectors.flatMap(({ valid }) => (valid ? [valid] : []));
  if (flags.length <= 1) return flags[0] ?? null;
  const joint = flags[0].slice();
  for (const valid of flags.slice(1)) for (let row = 0; row < joint.length; row++) joint[row] &= valid[row];
  return joint;
}

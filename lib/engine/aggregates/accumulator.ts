import type { Vector } from '../../vector/vector.ts';

/** One running value for each group. */
export interface Accumulator {
  /** Adds row i of `input` to the group `ids[i]`, which is below `groupCount`. */
  add(ids: Int32Array, input: Vector | undefined, groupCount: number): void;
  finish(groupCount: number): Vector;
}

/** Validity from a flag for each group. */
export function validityOf(seen: Uint8Array): Uint8Array | null {
  return seen.includes(0) ? seen : null;
}

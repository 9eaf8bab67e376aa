import type { DataType } from '../schema/types.ts';
import { concat } from './concat.ts';
import { rowLoop } from './generate.ts';
import { rowsWhere } from './rows.ts';
import { take, takeInts, takeOrNull } from './take.ts';
import type { VariantVector, Vector } from './vector.ts';

/** The values of some rows of a longer vector. */
export interface Part {
  rows: Int32Array;
  values: Vector;
}

const notePlaces = rowLoop<[Int32Array, number, Int32Array]>(
  'notePlaces',
  'rows, first, places',
  'places[rows[i]] = first + i;',
);

/** One vector from parts whose rows ascend and do not overlap. Rows that are in no part are null. */
export function interleave(parts: readonly Part[], length: number, type: DataType): Vector {
  const whole = parts.find((part) => part.rows.length === length);
  if (whole) return whole.values;
  const places = new Int32Array(length).fill(-1);
  let place = 0;
  for (const { rows } of parts) {
    notePlaces(rows.length, rows, place, places);
    place += rows.length;
  }
  const joined = concat(
    parts.map((part) => part.values),
    type,
  );
  return takeOrNull(joined, places, type);
}

/** Applies `map` to the values of each type in turn, and puts the results, of type `type`, back in row order. */
export function mapMembers(
  variant: VariantVector,
  type: DataType,
  map: (values: Vector, type: DataType) => Vector,
): Vector {
  const parts = variant.members.flatMap((member, tag): Part[] => {
    const rows = rowsWhere(variant.tags, tag, variant.valid);
    if (rows.length === 0) return [];
    const slots = rows.length === variant.length ? variant.slots : takeInts(variant.slots, rows);
    return [{ rows, values: map(take(member.vector, slots), member.type) }];
  });
  return interleave(parts, variant.length, type);
}

/** Applies `map` to a vector of the type `from`, or to each member if it is a variant. */
export const mapByType = (
  vector: Vector,
  from: DataType,
  to: DataType,
  map: (values: Vector, type: DataType) => Vector,
): Vector => (vector.kind === 'variant' ? mapMembers(vector, to, map) : map(vector, from));

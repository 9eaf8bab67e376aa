import type { DataType } from '../../schema/types.ts';
import { valueReader } from '../../vector/read.ts';
import type { Value } from '../../vector/value.ts';
import { isNull, type Vector } from '../../vector/vector.ts';
import { textAt } from '../text/read-simple.ts';

/** Rows that have the same values in some columns. */
export interface Division {
  values: Value[];
  rows: Int32Array;
}

/** Something that a Map can tell apart, cheaply for the usual types. */
function keyReader(vector: Vector, type: DataType): (row: number) => unknown {
  if (vector.kind === 'bytes') return (row) => (isNull(vector, row) ? null : textAt(vector, row));
  const read = valueReader(vector, type);
  return type.kind === 'datetime' ? (row) => JSON.stringify(read(row)) : read;
}

/** Numbers each distinct pair of a row's group so far and its key. Gives the number of groups. */
function refine(groups: Int32Array, groupCount: number, keyAt: (row: number) => unknown): number {
  const known = Array.from({ length: groupCount }, () => new Map<unknown, number>());
  let count = 0;
  for (let row = 0; row < groups.length; row++) {
    const [within, key] = [known[groups[row]], keyAt(row)];
    let group = within.get(key);
    if (group === undefined) {
      group = count++;
      within.set(key, group);
    }
    groups[row] = group;
  }
  return count;
}

/** In order of first appearance, each with its rows in order. */
export function divide(length: number, columns: Vector[], types: DataType[]): Division[] {
  const groups = new Int32Array(length);
  let count = Math.min(1, length);
  for (const [i, column] of columns.entries()) count = refine(groups, count, keyReader(column, types[i]));
  const offsets = new Int32Array(count + 1);
  for (let row = 0; row < length; row++) offsets[groups[row] + 1]++;
  for (let group = 0; group < count; group++) offsets[group + 1] += offsets[group];
  const [order, next] = [new Int32Array(length), offsets.slice()];
  for (let row = 0; row < length; row++) order[next[groups[row]]++] = row;
  const readers = columns.map((column, i) => valueReader(column, types[i]));
  return Array.from({ length: count }, (_, group) => {
    const rows = order.subarray(offsets[group], offsets[group + 1]);
    return { values: readers.map((read) => read(rows[0])), rows };
  });
}

import { BYTES, type DataType, type RecordType } from '../schema/types.ts';
import { checkExtent, packList } from './compact.ts';
import { asVariant, concat } from './concat.ts';
import { take, takeOrNull, withNulls } from './take.ts';
import { type ListVector, packedListVector, type RecordVector, type Vector } from './vector.ts';

/** Values as a column of type `bytes` holds them. */
export const untyped = (vector: Vector, type: DataType): Vector =>
  type.kind === 'bytes' ? vector : asVariant(vector, type);

/** A list for each row, of that row's value in each of the columns. */
export function listsAcross(columns: readonly Vector[], length: number, type: DataType): ListVector {
  const width = columns.length;
  checkExtent(length * width);
  const [offsets, places] = [new Int32Array(length + 1), new Int32Array(length * width)];
  for (let row = 0, at = 0; row < length; row++) {
    for (let i = 0; i < width; i++) places[at++] = i * length + row;
    offsets[row + 1] = at;
  }
  return packedListVector(take(concat(columns, type), places), offsets, null);
}

export function openRecords({ fields, length, valid }: RecordVector, type: RecordType): ListVector {
  const columns = fields.map((field, i) => untyped(field, type.fields?.[i].type ?? BYTES));
  const lists = listsAcross(columns, length, BYTES);
  return valid ? (withNulls(lists, valid) as ListVector) : lists;
}

/** Null where a record is too short. */
export function fieldOfOpenRecords({ starts, ends, items, length }: ListVector, index: number): Vector {
  const places = new Int32Array(length);
  for (let row = 0; row < length; row++) places[row] = starts[row] + index < ends[row] ? starts[row] + index : -1;
  return takeOrNull(items, places, BYTES);
}

/** For each row, the items of all the lists, one after another. A null list adds one null. */
export function spliceLists(parts: readonly ListVector[], length: number, itemType: DataType): ListVector {
  const lists = parts.map(packList);
  const items = concat(
    lists.map((list) => list.items),
    itemType,
  );
  const offsets = new Int32Array(length + 1);
  const places = new Int32Array(items.length + lists.filter((list) => list.valid).length * length);
  for (let row = 0, at = 0; row < length; row++) {
    let base = 0;
    for (const list of lists) {
      if (list.valid?.[row] === 0) places[at++] = -1;
      for (let item = list.starts[row]; item < list.ends[row]; item++) places[at++] = base + item;
      base += list.items.length;
    }
    offsets[row + 1] = at;
  }
  return packedListVector(takeOrNull(items, places.subarray(0, offsets[length]), itemType), offsets, null);
}

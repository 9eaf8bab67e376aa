import { BYTES, type DataType } from '../../schema/types.ts';
import { fromValues } from '../../vector/build.ts';
import { conform } from '../../vector/conform.ts';
import { toValues } from '../../vector/read.ts';
import { isTagged } from '../../vector/value.ts';
import { type FixedVector, isFixed, type TextVector, type Vector } from '../../vector/vector.ts';
import { encodeSortKey } from './sort-keys.ts';

/** Sets a typed value in an untyped column apart from raw bytes. It is not UTF-8, so no text starts with it. */
const TYPED_MARK = [0xff, 0xfe, 0x9d, 0xc0, 0x5a, 0xf7, 0x81, 0xe3];

/** A column as numbers or as bytes that are equal exactly when its values are. */
export function keyForm(column: Vector, type: DataType): FixedVector | TextVector {
  const vector = conform(column, type);
  if (isFixed(vector)) return vector;
  if (vector.kind === 'record' && type.kind === 'datetime') return vector.fields[0] as FixedVector;
  if ((vector.kind === 'bytes' || vector.kind === 'dictionary') && type.kind !== 'bigdecimal') return vector;
  const keys = { ...encodeSortKey(vector, type), valid: vector.valid };
  if (vector.kind !== 'variant') return keys;
  const values = toValues(vector, type).map((value, row) =>
    isTagged(value) ? Uint8Array.from([...TYPED_MARK, ...keys.data.subarray(keys.starts[row], keys.ends[row])]) : value,
  );
  return fromValues(values, BYTES) as TextVector;
}

/** For each row, 0 if its key holds a null, even as a member of a record; null if none does. */
export function keysWithoutNulls(columns: readonly Vector[]): Uint8Array | null {
  let whole: Uint8Array | null = null;
  for (const { valid } of columns.flatMap((column) =>
    column.kind === 'record' ? [column, ...column.fields] : column,
  )) {
    if (!valid) continue;
    const soFar: Uint8Array = whole ?? valid.slice();
    for (let row = 0; row < valid.length; row++) soFar[row] &= valid[row];
    whole = soFar;
  }
  return whole;
}

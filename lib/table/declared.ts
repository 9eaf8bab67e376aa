import { DataError } from '../diagnostics/errors.ts';
import type { DataType } from '../schema/types.ts';
import { fromValues } from '../vector/build.ts';
import { valueReader } from '../vector/read.ts';
import { isTagged, type Tagged, toLong, type Value } from '../vector/value.ts';
import type { Vector } from '../vector/vector.ts';

export class OffTypeError extends DataError {
  readonly row: number;

  constructor(row: number, found: DataType, declared: DataType) {
    const what = found.kind === declared.kind ? `${found.kind} of another shape` : found.kind;
    super('table.wrong-type', `a value of the type ${what} stands where ${declared.kind} is needed`);
    this.row = row;
  }
}

const NUMBERS = ['int', 'long', 'float', 'double'];

/** The same number in a wider type, or undefined. */
function widened({ type, value }: Tagged, { kind }: DataType): Value | undefined {
  const from = NUMBERS.indexOf(type.kind);
  if (from < 0 || NUMBERS.indexOf(kind) < from) return undefined;
  if (kind === 'long' || type.kind === 'float') return value;
  const near = kind === 'float' ? Math.fround(Number(value)) : Number(value);
  return toLong(BigInt(near)) === value ? near : undefined;
}

/** Keys, and records and maps that are taken apart, need every value in its declared type. */
export function asDeclared(vector: Vector, type: DataType): Vector {
  if (vector.kind !== 'variant') return vector;
  const read = valueReader(vector, type);
  const values = Array.from({ length: vector.length }, (_, row) => {
    const value = read(row);
    if (!isTagged(value)) return value;
    const number = widened(value, type);
    if (number === undefined) throw new OffTypeError(row, value.type, type);
    return number;
  });
  return fromValues(values, type);
}

import type { DataType } from '../schema/types.ts';
import { wordsOf } from './arrays.ts';
import { fromValues } from './build.ts';
import { generated, repeated } from './generate.ts';
import type { Value } from './value.ts';
import {
  type Batch,
  type BytesVector,
  bytesVector,
  dictionaryVector,
  FIXED_ARRAYS,
  type FixedVector,
  fixedVector,
  isFixed,
  listVector,
  recordVector,
  type TextVector,
  type Vector,
} from './vector.ts';

type Gather<T> = (from: T, rows: Int32Array, to: T) => T;

/** A loop of its own for each class of array, four rows a turn: the loop's checks cost as much as moving one. */
function gatherFor<T>(className: string): Gather<T> {
  return generated(`return function gather${className}(from, rows, to) {
    let i = 0;
    for (; i < rows.length - 3; i += 4) { ${repeated(4, (k) => `to[i + ${k}] = from[rows[i + ${k}]];`)} }
    for (; i < rows.length; i++) to[i] = from[rows[i]];
    return to;
  }`);
}

let gathers: { bytes: Gather<Uint8Array>; ints: Gather<Int32Array>; doubles: Gather<Float64Array> } | undefined;

function gather(): NonNullable<typeof gathers> {
  gathers ??= { bytes: gatherFor('Bytes'), ints: gatherFor('Ints'), doubles: gatherFor('Doubles') };
  return gathers;
}

export const takeBytes = (from: Uint8Array, rows: Int32Array): Uint8Array =>
  gather().bytes(from, rows, new Uint8Array(rows.length));

/** `to` may be `rows` itself. */
export const takeInts = (
  from: Int32Array,
  rows: Int32Array,
  to: Int32Array = new Int32Array(rows.length),
): Int32Array => gather().ints(from, rows, to);

export const takeDoubles = (from: Float64Array, rows: Int32Array): Float64Array =>
  gather().doubles(from, rows, new Float64Array(rows.length));

function takeWideLongs(from: BigInt64Array, rows: Int32Array): BigInt64Array {
  const [words, to] = [wordsOf(from), new Int32Array(rows.length * 2)];
  for (let i = 0; i < rows.length; i++) {
    to[2 * i] = words[2 * rows[i]];
    to[2 * i + 1] = words[2 * rows[i] + 1];
  }
  return new BigInt64Array(to.buffer);
}

function takeFixed(vector: FixedVector, rows: Int32Array, valid: Uint8Array | null): FixedVector {
  switch (vector.kind) {
    case 'bool':
      return fixedVector('bool', takeBytes(vector.values, rows), valid);
    case 'int':
      return fixedVector('int', takeInts(vector.values, rows), valid);
    case 'float': {
      const bits = new Int32Array(vector.values.buffer, vector.values.byteOffset, vector.length);
      return fixedVector('float', new Float32Array(takeInts(bits, rows).buffer), valid);
    }
    case 'long':
    case 'double':
      return fixedVector(vector.kind, takeDoubles(vector.values, rows), valid);
    case 'wideLong':
      return fixedVector('wideLong', takeWideLongs(vector.values, rows), valid);
  }
}

/** The given rows, in that order. Text and list items are shared with `vector`, not copied. */
export function take<V extends Vector>(vector: V, rows: Int32Array): V;
export function take(vector: Vector, rows: Int32Array): Vector {
  const valid = vector.valid && takeBytes(vector.valid, rows);
  const { length } = rows;
  switch (vector.kind) {
    case 'bytes':
      return { ...vector, length, valid, starts: takeInts(vector.starts, rows), ends: takeInts(vector.ends, rows) };
    case 'dictionary':
      return dictionaryVector(vector.entries, takeInts(vector.codes, rows), valid);
    case 'record':
      return recordVector(
        vector.fields.map((field) => take(field, rows)),
        length,
        valid,
      );
    case 'list':
      return listVector(vector.items, takeInts(vector.starts, rows), takeInts(vector.ends, rows), valid);
    case 'variant':
      return { ...vector, length, valid, tags: takeInts(vector.tags, rows), slots: takeInts(vector.slots, rows) };
    default:
      return takeFixed(vector, rows, valid);
  }
}

export function takeBatch(batch: Batch, rows: Int32Array): Batch {
  return { length: rows.length, columns: batch.columns.map((column) => take(column, rows)) };
}

/** Like `take`, but a row number of -1 gives null. */
export function takeOrNull(vector: Vector, rows: Int32Array, type: DataType): Vector {
  if (!rows.includes(-1)) return take(vector, rows);
  if (vector.length === 0) return constant(null, type, rows.length);
  const [present, clamped] = [new Uint8Array(rows.length), new Int32Array(rows.length)];
  for (let i = 0; i < rows.length; i++) {
    present[i] = rows[i] < 0 ? 0 : 1;
    clamped[i] = Math.max(0, rows[i]);
  }
  return withNulls(take(vector, clamped), present);
}

/** `vector` with a null wherever `present` is 0. */
export function withNulls(vector: Vector, present: Uint8Array): Vector {
  const own = vector.valid;
  const valid = own ? present.map((flag, row) => flag & own[row]) : present;
  if (vector.kind === 'record')
    return recordVector(
      vector.fields.map((f) => withNulls(f, present)),
      vector.length,
      valid,
    );
  if (vector.kind !== 'list') return { ...vector, valid };
  const ends = vector.ends.map((end, row) => (present[row] ? end : vector.starts[row]));
  return listVector(vector.items, vector.starts, ends, valid);
}

/** One value, `length` times. */
export function constant(value: Value, type: DataType, length: number): Vector {
  const single = fromValues([value], type);
  const valid = value === null ? new Uint8Array(length) : null;
  if (isFixed(single)) {
    return fixedVector(single.kind, new FIXED_ARRAYS[single.kind](length).fill(single.values[0] as never), valid);
  }
  const zeros = new Int32Array(length);
  if (single.kind !== 'bytes') return take(single, zeros);
  return valid ? bytesVector(single.data, zeros, zeros, valid) : dictionaryVector(single, zeros, null);
}

/** Text without dictionary codes. No bytes are copied. */
export function plainText(vector: TextVector): BytesVector {
  return vector.kind === 'bytes' ? vector : { ...take(vector.entries, vector.codes), valid: vector.valid };
}

import type { DataType } from '../schema/types.ts';
import { type TypedArray, wordsOf } from './arrays.ts';
import { fromValues } from './build.ts';
import { rowLoop } from './generate.ts';
import { jointValidity } from './rows.ts';
import type { Value } from './value.ts';
import {
  type Batch,
  type BytesVector,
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

/** One loop for each class of array keeps its accesses monomorphic. */
function gatherer<T extends TypedArray>(
  name: string,
  ArrayClass: new (length: number) => T,
): (from: T, rows: Int32Array, to?: T) => T {
  const gather = rowLoop<[T, Int32Array, T]>(name, 'from, rows, to', 'to[i] = from[rows[i]];');
  return (from, rows, to = new ArrayClass(rows.length)) => {
    gather(rows.length, from, rows, to);
    return to;
  };
}

export const takeBytes = gatherer<Uint8Array>('takeBytes', Uint8Array);
/** The result may be written over `rows`. */
export const takeInts = gatherer<Int32Array>('takeInts', Int32Array);
export const takeDoubles = gatherer<Float64Array>('takeDoubles', Float64Array);

const takePairs = rowLoop<[Int32Array, Int32Array, Int32Array]>(
  'takePairs',
  'from, rows, to',
  'const at = rows[i] << 1; to[2 * i] = from[at]; to[2 * i + 1] = from[at | 1];',
);

function takeWideLongs(from: BigInt64Array, rows: Int32Array): BigInt64Array {
  const [words, to] = [wordsOf(from), new Int32Array(rows.length * 2)];
  takePairs(rows.length, words, rows, to);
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

const clampRows = rowLoop<[Int32Array, Uint8Array, Int32Array]>(
  'clampRows',
  'rows, present, clamped',
  'const row = rows[i]; present[i] = ~row >>> 31; clamped[i] = row & ~(row >> 31);',
);

/** Like `take`, but a row number of -1 gives null. */
export function takeOrNull(vector: Vector, rows: Int32Array, type: DataType): Vector {
  if (!rows.includes(-1)) return take(vector, rows);
  if (vector.length === 0) return constant(null, type, rows.length);
  const [present, clamped] = [new Uint8Array(rows.length), new Int32Array(rows.length)];
  clampRows(rows.length, rows, present, clamped);
  return withNulls(take(vector, clamped), present);
}

/** `vector` with a null wherever `present` is 0. */
export function withNulls(vector: Vector, present: Uint8Array): Vector {
  const valid = jointValidity([vector, { valid: present }]);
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
  return dictionaryVector({ ...single, valid: null }, zeros, valid);
}

/** Text without dictionary codes. No bytes are copied. */
export function plainText(vector: TextVector): BytesVector {
  return vector.kind === 'bytes' ? vector : { ...take(vector.entries, vector.codes), valid: vector.valid };
}

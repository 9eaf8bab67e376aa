import { type Batch, dictionaryVector, fixedVector, listVector, recordVector, type Vector } from './vector.ts';

/** The rows from `start` up to but not including `end`, as a view. */
export function slice<V extends Vector>(vector: V, start: number, end: number): V;
export function slice(vector: Vector, start: number, end: number): Vector {
  if (start === 0 && end === vector.length) return vector;
  const valid = vector.valid?.subarray(start, end) ?? null;
  const length = end - start;
  const cut = (array: Int32Array): Int32Array => array.subarray(start, end);
  switch (vector.kind) {
    case 'bytes':
      return { ...vector, length, valid, starts: cut(vector.starts), ends: cut(vector.ends) };
    case 'dictionary':
      return dictionaryVector(vector.entries, cut(vector.codes), valid);
    case 'record':
      return recordVector(
        vector.fields.map((field) => slice(field, start, end)),
        length,
        valid,
      );
    case 'list':
      return listVector(vector.items, cut(vector.starts), cut(vector.ends), valid);
    case 'variant':
      return { ...vector, length, valid, tags: cut(vector.tags), slots: cut(vector.slots) };
    default:
      return fixedVector(vector.kind, vector.values.subarray(start, end), valid);
  }
}

export function sliceBatch(batch: Batch, start: number, end: number): Batch {
  return { length: end - start, columns: batch.columns.map((column) => slice(column, start, end)) };
}

export function* slicesOf(batch: Batch, rows: number): Generator<Batch> {
  for (let start = 0; start < batch.length; start += rows) {
    yield sliceBatch(batch, start, Math.min(batch.length, start + rows));
  }
}

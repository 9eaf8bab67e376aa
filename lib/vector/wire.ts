/*
 * A batch as one buffer, for another thread, a spill file or a cluster's shuffle:
 *
 *   u32 header size | header | arrays, each starting at a multiple of 8
 *
 * The header is JSON: the row count, each column's shape, and the byte size of each array in the
 * order that a walk over the shapes meets them. These bytes never outlive a run.
 */
import type { DataType } from '../schema/types.ts';
import { type TypedArray, viewOf } from './arrays.ts';
import { compact, packedOffsets } from './compact.ts';
import { decodeText, encodeText } from './utf8.ts';
import {
  type Batch,
  type BytesVector,
  dictionaryVector,
  FIXED_ARRAYS,
  type FixedVector,
  fixedVector,
  packedBytesVector,
  packedListVector,
  recordVector,
  type Vector,
} from './vector.ts';

type Shape = [kind: Vector['kind'], length: number, hasNulls: boolean, children: Shape[], memberTypes?: DataType[]];
type Header = [length: number, shapes: Shape[], sizes: number[]];

const aligned = (size: number): number => Math.ceil(size / 8) * 8;

/** The shape of a compact vector. Its arrays are added to `arrays`. */
function dismantle(vector: Vector, arrays: TypedArray[]): Shape {
  const shape = (own: TypedArray[], children: Vector[] = []): Shape => {
    arrays.push(...(vector.valid ? [vector.valid] : []), ...own);
    return [vector.kind, vector.length, vector.valid !== null, children.map((child) => dismantle(child, arrays))];
  };
  switch (vector.kind) {
    case 'bytes':
      return shape([vector.data, packedOffsets(vector).offsets]);
    case 'dictionary':
      return shape([vector.codes], [vector.entries]);
    case 'record':
      return shape([], vector.fields);
    case 'list':
      return shape([packedOffsets(vector).offsets], [vector.items]);
    case 'variant': {
      const variant = shape(
        [vector.tags, vector.slots],
        vector.members.map((member) => member.vector),
      );
      variant[4] = vector.members.map((member) => member.type);
      return variant;
    }
    default:
      return shape([vector.values]);
  }
}

export function packBatch(batch: Batch): Uint8Array {
  const arrays: TypedArray[] = [];
  const shapes = batch.columns.map((column) => dismantle(compact(column), arrays));
  const header: Header = [batch.length, shapes, arrays.map((array) => array.byteLength)];
  const headerBytes = encodeText(JSON.stringify(header));
  let at = aligned(4 + headerBytes.length);
  const packed = new Uint8Array(arrays.reduce((size, array) => size + aligned(array.byteLength), at));
  viewOf(packed).setUint32(0, headerBytes.length, true);
  packed.set(headerBytes, 4);
  for (const array of arrays) {
    packed.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), at);
    at += aligned(array.byteLength);
  }
  return packed;
}

type ArrayClass<T> = { new (buffer: ArrayBuffer, offset: number, length: number): T; BYTES_PER_ELEMENT: number };
type NextArray = <T>(arrayClass: ArrayClass<T>) => T;

function assemble([kind, length, hasNulls, children, memberTypes = []]: Shape, next: NextArray): Vector {
  const valid = hasNulls ? next(Uint8Array) : null;
  switch (kind) {
    case 'bytes':
      return packedBytesVector(next(Uint8Array), next(Int32Array), valid);
    case 'dictionary': {
      const codes = next(Int32Array);
      return dictionaryVector(assemble(children[0], next) as BytesVector, codes, valid);
    }
    case 'record':
      return recordVector(
        children.map((child) => assemble(child, next)),
        length,
        valid,
      );
    case 'list': {
      const offsets = next(Int32Array);
      return packedListVector(assemble(children[0], next), offsets, valid);
    }
    case 'variant': {
      const [tags, slots] = [next(Int32Array), next(Int32Array)];
      const members = children.map((child, i) => ({ type: memberTypes[i], vector: assemble(child, next) }));
      return { kind, length, valid, tags, slots, members };
    }
    default:
      return fixedVector(kind, next<FixedVector['values']>(FIXED_ARRAYS[kind]), valid);
  }
}

/** The vectors are views of `bytes`. */
export function unpackBatch(bytes: Uint8Array): Batch {
  const packed = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  const headerEnd = 4 + viewOf(packed).getUint32(0, true);
  const [length, shapes, sizes] = JSON.parse(decodeText(packed, 4, headerEnd)) as Header;
  let [at, index] = [packed.byteOffset + aligned(headerEnd), 0];
  const next: NextArray = (arrayClass) => {
    const array = new arrayClass(packed.buffer as ArrayBuffer, at, sizes[index] / arrayClass.BYTES_PER_ELEMENT);
    at += aligned(sizes[index++]);
    return array;
  };
  return { length, columns: shapes.map((shape) => assemble(shape, next)) };
}

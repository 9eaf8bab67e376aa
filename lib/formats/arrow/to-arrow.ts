import {
  type DataType as ArrowType,
  type Batch,
  batchType,
  Column,
  type StructType,
  Table,
  Version,
} from '@uwdata/flechette';
import { packBytes } from '../../vector/compact.ts';
import { plainText } from '../../vector/take.ts';
import type { BytesVector, ListVector, Vector } from '../../vector/vector.ts';
import { elementNamesEntry } from '../typed/element-names.ts';
import { countZeros, int64sOf, packBits } from '../typed/integers.ts';
import type { TypedJob } from '../typed/to-raw.ts';
import { arrowFields } from './types.ts';

function offsetsOf({ ends }: BytesVector | ListVector): Int32Array {
  const offsets = new Int32Array(ends.length + 1);
  offsets.set(ends, 1);
  return offsets;
}

function buffersOf(raw: Vector, type: ArrowType): object {
  const { children } = type as StructType;
  switch (raw.kind) {
    case 'bool':
      return { values: packBits(raw.values) };
    case 'long':
      return { values: int64sOf(raw) };
    case 'bytes':
    case 'dictionary': {
      const packed = packBytes(plainText(raw));
      return { values: packed.data, offsets: offsetsOf(packed) };
    }
    case 'record':
      return { children: raw.fields.map((field, i) => toArrow(field, children[i].type)) };
    case 'list':
      return { offsets: offsetsOf(raw), children: [toArrow(raw.items, children[0].type)] };
    case 'variant':
      throw new Error('a raw vector is never a variant');
    default:
      return { values: raw.values };
  }
}

function toArrow(raw: Vector, type: ArrowType): Batch<unknown> {
  const nullCount = countZeros(raw.valid);
  const validity = raw.valid && nullCount > 0 ? packBits(raw.valid) : new Uint8Array();
  const ArrowBatch = batchType(type, { useBigInt: true });
  return new ArrowBatch({ length: raw.length, nullCount, type, validity, ...buffersOf(raw, type) });
}

/** A flechette table with one record batch for each set of raw columns. */
export function arrowTable({ schema, columns }: TypedJob, batches: Vector[][]): Table {
  const fields = arrowFields(columns);
  const children = fields.map(
    ({ type }, i) =>
      new Column(
        batches.map((raw) => toArrow(raw[i], type)),
        type,
      ),
  );
  return new Table({ version: Version.V5, fields, metadata: new Map(elementNamesEntry(schema)) }, children);
}

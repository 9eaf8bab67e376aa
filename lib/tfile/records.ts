import { LimitError } from '../diagnostics/errors.ts';
import { copyBytes, viewOf } from '../vector/arrays.ts';
import type { BytesVector } from '../vector/vector.ts';
import { ByteReader, malformed } from './byte-reader.ts';
import { putVint, vintSize } from './byte-writer.ts';
import { MAX_BLOCK_BYTES } from './layout.ts';

// A data block is a run of records: `vbytes` key, then the value in chunks. Every chunk but the last
// has a negative length.

/** Where the values of a block's records lie. */
export interface Records {
  data: Uint8Array;
  starts: Int32Array;
  ends: Int32Array;
}

/** Finds the values of the first `count` of the `rows` records that fill a block. */
export function findRecords(block: Uint8Array, rows: number, count = rows): Records {
  if (rows * 2 > block.length) throw malformed('it has fewer rows than its index says');
  const records = { data: block, starts: new Int32Array(count), ends: new Int32Array(count) };
  const reader = new ByteReader(block);
  for (let row = 0; row < count; row++) {
    row = findShortRecords(records, row, reader);
    if (row < count) findAnyRecord(records, row, reader);
  }
  if (count === rows && reader.remaining !== 0) throw malformed('its rows do not fill it');
  return records;
}

/** Goes on while keys and values have lengths of one byte, and returns the row where it stopped. */
function findShortRecords({ data, starts, ends }: Records, firstRow: number, reader: ByteReader): number {
  let row = firstRow;
  let at = reader.at;
  for (; row < starts.length && at < data.length; row++) {
    const keyLength = data[at];
    const lengthAt = at + 1 + keyLength;
    if (keyLength > 127 || lengthAt >= data.length || data[lengthAt] > 127) break;
    at = lengthAt + 1 + data[lengthAt];
    starts[row] = lengthAt + 1;
    ends[row] = at;
  }
  reader.at = at;
  return row;
}

function findAnyRecord(records: Records, row: number, reader: ByteReader): void {
  reader.skip(reader.vint());
  let length = reader.vint();
  const start = reader.skip(Math.abs(length));
  let end = reader.at;
  while (length < 0) {
    // Chunks are joined in place, in a copy, since the block may be somebody else's memory.
    if (records.data === reader.data) records.data = reader.data.slice();
    length = reader.vint();
    records.data.copyWithin(end, reader.skip(Math.abs(length)), reader.at);
    end += Math.abs(length);
  }
  records.starts[row] = start;
  records.ends[row] = end;
}

/** A block with every key and length in place, and room for values of the given sizes at `starts`. */
export function layOutRecords(sizes: Float64Array, keys: BytesVector | null): Omit<Records, 'ends'> {
  const total = totalWithLengths(sizes) + (keys ? totalWithLengths(lengthsOf(keys)) : sizes.length);
  if (total > MAX_BLOCK_BYTES) throw new LimitError('limit.value-size', 'a row is over the limit of 2 GiB');
  const [data, starts] = [new Uint8Array(total), new Int32Array(sizes.length)];
  if (keys) placeKeyedValues(sizes, keys, data, starts);
  else placeValues(sizes, data, starts);
  return { data, starts };
}

function lengthsOf({ starts, ends, length }: BytesVector): Float64Array {
  const lengths = new Float64Array(length);
  for (let row = 0; row < length; row++) lengths[row] = ends[row] - starts[row];
  return lengths;
}

function totalWithLengths(sizes: Float64Array): number {
  let total = 0;
  for (let row = 0; row < sizes.length; row++) total += sizes[row] + vintSize(sizes[row]);
  return total;
}

/** An empty key is a zero, which is already there. */
function placeValues(sizes: Float64Array, data: Uint8Array, starts: Int32Array): void {
  for (let row = 0, at = 0; row < sizes.length; row++) {
    const size = sizes[row] | 0;
    starts[row] = putVint(size, data, at + 1);
    at = starts[row] + size;
  }
}

function placeKeyedValues(sizes: Float64Array, keys: BytesVector, data: Uint8Array, starts: Int32Array): void {
  const from = viewOf(keys.data);
  const to = viewOf(data);
  for (let row = 0, at = 0; row < sizes.length; row++) {
    const size = sizes[row] | 0;
    const keyLength = keys.ends[row] - keys.starts[row];
    at = putVint(keyLength, data, at);
    copyBytes(from, keys.starts[row], keys.ends[row], to, at);
    starts[row] = putVint(size, data, at + keyLength);
    at = starts[row] + size;
  }
}

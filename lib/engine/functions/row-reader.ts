import type { DataType } from '../../schema/types.ts';
import { packBytes } from '../../vector/compact.ts';
import { type ValueReader, valueReader } from '../../vector/read.ts';
import { decodeText } from '../../vector/utf8.ts';
import type { BytesVector, Vector } from '../../vector/vector.ts';

/** Well below the longest string that V8 allows. */
const MAX_DECODED_BYTES = 2 ** 27;

/** Like `valueReader`, for a caller that reads every row: text is decoded in one call, and rows are slices of it. */
export function rowReader(vector: Vector, type: DataType): ValueReader {
  return (vector.kind === 'bytes' && type.kind === 'string' && sliceReader(vector)) || valueReader(vector, type);
}

function sliceReader(vector: BytesVector): ValueReader | undefined {
  const { data, starts, ends, valid } = packBytes(vector);
  if (data.length > MAX_DECODED_BYTES) return undefined;
  const text = decodeText(data);
  // Malformed bytes decode to this character, and leave no way to tell where rows begin.
  if (text.includes('\ufffd')) return undefined;
  const limits = text.length === data.length ? ends : unitEnds(data, starts, ends);
  return (row) =>
    valid !== null && valid[row] === 0 ? null : text.slice(row === 0 ? 0 : limits[row - 1], limits[row]);
}

function unitEnds(data: Uint8Array, starts: Int32Array, ends: Int32Array): Int32Array {
  let units = 0;
  return ends.map((end, row) => {
    units += countUnits(data, starts[row], end);
    return units;
  });
}

/** The length in UTF-16 units, which Java counts, of some UTF-8 text. */
export function countUnits(data: Uint8Array, start: number, end: number): number {
  let units = end - start;
  for (let i = start; i < end; i++) {
    const byte = data[i];
    if (byte >= 0x80) units += byte < 0xc0 ? -1 : byte >= 0xf0 ? 1 : 0;
  }
  return units;
}

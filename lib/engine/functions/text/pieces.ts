import { withRoom } from '../../../vector/arrays.ts';
import { packedOffsets } from '../../../vector/compact.ts';
import { rowLoop } from '../../../vector/generate.ts';
import { type BytesVector, bytesVector, type ListVector, packedListVector } from '../../../vector/vector.ts';
import { findBytes } from './search.ts';

// Pieces are ranges of the input's own bytes.

/** Kept between batches, since fresh memory costs more than the scan does. */
let scratch: Int32Array = new Int32Array(0);

/**
 * Writes tokens' starts and ends in turn. Every position is written, and kept only where a token
 * starts or ends, since a jump that depends on the text would be mispredicted at every word.
 */
const findEdges = rowLoop<[Uint8Array, Int32Array, Int32Array, Uint8Array, Int32Array, Int32Array]>(
  'findEdges',
  'data, starts, ends, isDelimiter, edges, offsets',
  `const end = ends[i];
  let previous = 1;
  for (let at = starts[i]; at < end; at++) {
    const current = isDelimiter[data[at]];
    edges[carry] = at;
    carry = (carry + (current ^ previous)) | 0;
    previous = current;
  }
  edges[carry] = end;
  carry = (carry + (previous ^ 1)) | 0;
  offsets[i + 1] = carry >> 1;`,
);

/** The runs of bytes that are not delimiters. `isDelimiter` has a 1 or a 0 for each byte. */
export function tokens(text: BytesVector, isDelimiter: Uint8Array): ListVector {
  const { data, starts, valid, length } = text;
  const ends = valid ? text.ends.map((end, row) => (valid[row] ? end : starts[row])) : text.ends;
  const offsets = new Int32Array(length + 1);
  scratch = withRoom(scratch, packedOffsets(text).offsets[length] + length + 1);
  const count = findEdges(length, data, starts, ends, isDelimiter, scratch, offsets);
  return packedListVector(rangesOf(data, scratch, count >> 1), offsets, valid);
}

/** Java's `split` for a separator that is plain text. */
export function splitAt(text: BytesVector, separator: Uint8Array, limit: number): ListVector {
  const { data, starts, ends, valid, length } = text;
  const offsets = new Int32Array(length + 1);
  let edges = scratch;
  let count = 0;
  for (let row = 0; row < length; row++) {
    const first = count;
    const end = ends[row];
    const most = 2 * (count + end - starts[row] + 1);
    if (most > edges.length) edges = withRoom(edges, most);
    for (let start = starts[row]; start >= 0 && valid?.[row] !== 0; count++) {
      const found = count - first + 1 === limit ? -1 : findBytes(data, start, end, separator, 0, separator.length);
      edges[2 * count] = start;
      edges[2 * count + 1] = found < 0 ? end : found;
      start = found < 0 ? -1 : found + separator.length;
    }
    if (limit === 0 && end > starts[row])
      while (count > first && edges[2 * count - 2] === edges[2 * count - 1]) count--;
    offsets[row + 1] = count;
  }
  scratch = edges;
  return packedListVector(rangesOf(data, edges, count), offsets, valid);
}

const unzip = rowLoop<[Int32Array, Int32Array, Int32Array]>(
  'unzip',
  'edges, starts, ends',
  'starts[i] = edges[2 * i]; ends[i] = edges[2 * i + 1];',
);

function rangesOf(data: Uint8Array, edges: Int32Array, count: number): BytesVector {
  const [starts, ends] = [new Int32Array(count), new Int32Array(count)];
  unzip(count, edges, starts, ends);
  return bytesVector(data, starts, ends, null);
}

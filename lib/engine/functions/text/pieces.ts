import { withRoom } from '../../../vector/arrays.ts';
import { type BytesVector, bytesVector, type ListVector, packedListVector } from '../../../vector/vector.ts';
import { findBytes } from './search.ts';

// Pieces are ranges of the input's own bytes.

/** Kept between batches, since fresh memory costs more than the scan does. */
let scratch: Int32Array = new Int32Array(0);

/** The runs of bytes that are not delimiters. `isDelimiter` has a 1 or a 0 for each byte. */
export function tokens(text: BytesVector, isDelimiter: Uint8Array): ListVector {
  const { data, valid, length } = text;
  const offsets = new Int32Array(length + 1);
  // Starts and ends in turn. Every position is written, and kept only where a token starts or ends,
  // since a jump that depends on the text would be mispredicted at every word.
  let edges = scratch;
  let count = 0;
  for (let row = 0; row < length; row++) {
    const start = text.starts[row];
    const end = valid !== null && valid[row] === 0 ? start : text.ends[row];
    if (count + end - start + 2 > edges.length) edges = withRoom(edges, count + end - start + 2);
    let previous = 1;
    for (let at = start; at < end; at++) {
      const current = isDelimiter[data[at]];
      edges[count] = at;
      count += current ^ previous;
      previous = current;
    }
    edges[count] = end;
    count += previous ^ 1;
    offsets[row + 1] = count >> 1;
  }
  scratch = edges;
  return packedListVector(rangesOf(data, edges, count >> 1), offsets, valid);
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

function rangesOf(data: Uint8Array, edges: Int32Array, count: number): BytesVector {
  const [starts, ends] = [new Int32Array(count), new Int32Array(count)];
  for (let i = 0; i < count; i++) {
    starts[i] = edges[2 * i];
    ends[i] = edges[2 * i + 1];
  }
  return bytesVector(data, starts, ends, null);
}

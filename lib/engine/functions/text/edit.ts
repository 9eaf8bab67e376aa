import { copyBytes, viewOf } from '../../../vector/arrays.ts';
import { checkExtent, packBytes } from '../../../vector/compact.ts';
import { jointValidity } from '../../../vector/rows.ts';
import { type BytesVector, bytesVector, packedBytesVector } from '../../../vector/vector.ts';

/** Leaves out bytes from `lowest` to a space, at one end or both. No bytes are copied. */
export function trim(text: BytesVector, lowest: number, sides: 'left' | 'right' | 'both'): BytesVector {
  const { data } = text;
  const [starts, ends] = [text.starts.slice(), text.ends.slice()];
  const [left, right] = [sides !== 'right', sides !== 'left'];
  for (let row = 0; row < starts.length; row++) {
    let start = starts[row];
    let end = ends[row];
    while (left && start < end && data[start] <= 0x20 && data[start] >= lowest) start++;
    while (right && start < end && data[end - 1] <= 0x20 && data[end - 1] >= lowest) end--;
    starts[row] = start;
    ends[row] = end;
  }
  return { ...text, starts, ends };
}

/** Flips the case of the 26 letters from `first` on. Undefined unless all the text is ASCII. */
export function flipAsciiCase(text: BytesVector, first: number): BytesVector | undefined {
  const { data, starts, ends, valid } = packBytes(text);
  const flipped = new Uint8Array(data.length);
  let seen = 0;
  for (let i = 0; i < data.length; i++) {
    const byte = data[i];
    seen |= byte;
    // Both differences are negative only for a letter, so the sign bit says so without a jump.
    flipped[i] = byte ^ ((((first - 1 - byte) & (byte - first - 26)) >> 31) & 0x20);
  }
  return seen < 0x80 ? bytesVector(flipped, starts, ends, valid) : undefined;
}

export function concatenate(parts: BytesVector[]): BytesVector {
  const { length } = parts[0];
  const offsets = new Int32Array(length + 1);
  let size = 0;
  for (let row = 0; row < length; row++) {
    for (let i = 0; i < parts.length; i++) size += parts[i].ends[row] - parts[i].starts[row];
    offsets[row + 1] = size;
  }
  checkExtent(size);
  const data = new Uint8Array(size);
  const [to, filled] = [viewOf(data), offsets.slice()];
  for (const { data: bytes, starts, ends } of parts) {
    const from = viewOf(bytes);
    for (let row = 0; row < length; row++) {
      copyBytes(from, starts[row], ends[row], to, filled[row]);
      filled[row] += ends[row] - starts[row];
    }
  }
  return packedBytesVector(data, offsets, jointValidity(parts));
}

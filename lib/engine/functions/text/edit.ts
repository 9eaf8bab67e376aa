import { copyBytes, viewOf } from '../../../vector/arrays.ts';
import { checkExtent, packBytes } from '../../../vector/compact.ts';
import { jointValidity } from '../../../vector/rows.ts';
import { type BytesVector, bytesVector, type ListVector, packedBytesVector } from '../../../vector/vector.ts';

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
  // Four bytes at a time: an addition carries into a byte's top bit if the byte is at or above a bound.
  const words = new Int32Array(Math.ceil(data.length / 4));
  const flipped = new Uint8Array(words.buffer, 0, data.length);
  flipped.set(data);
  const [fromFirst, pastLast] = [first, first + 26].map((bound) => Math.imul(0x80 - bound, 0x0101_0101));
  let seen = 0;
  for (let i = 0; i < words.length; i++) {
    const word = words[i];
    seen |= word;
    words[i] = word ^ ((((word + fromFirst) ^ (word + pastLast)) >> 2) & 0x2020_2020);
  }
  return (seen & 0x8080_8080) === 0 ? bytesVector(flipped, starts, ends, valid) : undefined;
}

/** Each list's texts with its row's delimiter between them. As in Pig, none follows texts that are empty at the start. */
export function join(lists: ListVector, texts: BytesVector, delimiters: BytesVector): BytesVector {
  const offsets = new Int32Array(lists.length + 1);
  let most = 0;
  for (let row = 0; row < lists.length; row++) {
    most += (lists.ends[row] - lists.starts[row]) * (delimiters.ends[row] - delimiters.starts[row]);
    for (let item = lists.starts[row]; item < lists.ends[row]; item++) most += texts.ends[item] - texts.starts[item];
  }
  checkExtent(most);
  const data = new Uint8Array(most);
  const [from, between, to] = [texts.data, delimiters.data, data].map(viewOf);
  for (let row = 0, size = 0; row < lists.length; row++) {
    for (let item = lists.starts[row]; item < lists.ends[row]; item++) {
      if (size > offsets[row]) {
        copyBytes(between, delimiters.starts[row], delimiters.ends[row], to, size);
        size += delimiters.ends[row] - delimiters.starts[row];
      }
      copyBytes(from, texts.starts[item], texts.ends[item], to, size);
      size += texts.ends[item] - texts.starts[item];
    }
    offsets[row + 1] = size;
  }
  return packedBytesVector(data, offsets, jointValidity([lists, delimiters]));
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

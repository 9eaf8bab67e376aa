/*
 * A key is four words. A value of up to 15 bytes lies in them, with its length in the last byte. For
 * a longer one they say where it lies: a buffer, a start and an end, and then LONG. Null is NULL.
 */
import { viewOf } from '../../vector/arrays.ts';
import { packBytes } from '../../vector/compact.ts';
import { repeated } from '../../vector/generate.ts';
import { hashRange, sameBytes } from '../../vector/hash-bytes.ts';
import { remembering } from '../../vector/remembering.ts';
import { type BytesVector, bytesVector } from '../../vector/vector.ts';
import { HashIndex, type KeyCode } from './hash-index.ts';
import { scramble, storeWords, wordsHash, wordsMatch } from './words-table.ts';

const WIDTH = 4;
const MAX_SHORT = 15;
const [LONG, NULL] = [-1, -2];

/** For each short length, the masks of the bytes that it has in each word. */
const MASKS = Int32Array.from(
  { length: WIDTH * (MAX_SHORT + 1) },
  (_, i) => 2 ** (8 * Math.max(0, Math.min(4, (i >> 2) - 4 * (i & 3)))) - 1,
);

/** The end of a buffer with room after it, so that a value there can be read as whole words. */
function paddedTail(data: Uint8Array): { tail: DataView; tailStart: number } {
  const [tail, tailStart] = [new Uint8Array(2 * (MAX_SHORT + 1)), Math.max(0, data.length - MAX_SHORT - 1)];
  tail.set(data.subarray(tailStart));
  return { tail: viewOf(tail), tailStart };
}

const keyCode = remembering(
  (hasNulls: boolean): KeyCode => ({
    parameters: 'view, starts, ends, valid, tail, tailStart, buffers, current',
    bindings: { MASKS, hashRange, sameBytes, scramble },
    load: `const start = starts[i], size = (ends[i] - start) | 0;
      let w0 = 0, w1 = 0, w2 = 0, w3 = ${NULL}, rough = 0;
      if (${hasNulls ? 'valid[i] !== 0' : 'true'}) {
        if (size > ${MAX_SHORT}) {
          w0 = current; w1 = start; w2 = (start + size) | 0; w3 = ${LONG};
          rough = hashRange(view, w1, w2);
        } else {
          const source = start < tailStart ? view : tail, at = start < tailStart ? start : (start - tailStart) | 0;
          ${repeated(WIDTH, (k) => `w${k} = source.getInt32(at + ${4 * k}, true) & MASKS[${WIDTH} * size + ${k}];`)}
          w3 |= size << 24;
          rough = ${wordsHash(WIDTH)};
        }
      }`,
    matches: `w3 !== ${LONG} ? ${wordsMatch(WIDTH)}
      : keys[4 * id + 3] === ${LONG} && sameBytes(view, w1, w2, buffers[keys[4 * id]], keys[4 * id + 1], keys[4 * id + 2])`,
    store: storeWords(WIDTH),
  }),
);

/** Numbers distinct byte strings, and null, from 0 in the order that it meets them. */
export class TextTable {
  readonly index: HashIndex;
  /** Long values are compared where they lie, in the batch that brought them or in a copy of its new ones. */
  private readonly buffers: DataView[] = [];

  constructor(expectedRows: number) {
    this.index = new HashIndex(expectedRows);
  }

  idsOf({ data, starts, ends, valid, length }: BytesVector, firstRows: Int32Array | undefined): Int32Array {
    const { index, buffers } = this;
    const [view, known, { tail, tailStart }] = [viewOf(data), index.size, paddedTail(data)];
    index.reserve(firstRows ? length : 0, WIDTH);
    const operands = [view, starts, ends, valid, tail, tailStart, buffers, buffers.push(view) - 1];
    const ids = index.lookUp(length, keyCode(valid !== null), operands, firstRows);
    const used = longBytes(index.keys, known, index.size);
    if (used === 0) buffers.pop();
    else if (used * 4 < data.length) this.copyOut(data, known);
    return ids;
  }

  /** Moves the long values from the id `first` on out of `data`, so that it need not be kept for so few. */
  private copyOut(data: Uint8Array, first: number): void {
    const { keys, size } = this.index;
    const places: number[] = [];
    for (let at = first * WIDTH; at < size * WIDTH; at += WIDTH) if (keys[at + 3] === LONG) places.push(at);
    const [starts, ends] = [1, 2].map((word) => Int32Array.from(places, (at) => keys[at + word]));
    const packed = packBytes(bytesVector(data, starts, ends, null));
    this.buffers[this.buffers.length - 1] = viewOf(packed.data.slice());
    places.forEach((at, i) => {
      keys[at + 1] = packed.starts[i];
      keys[at + 2] = packed.ends[i];
    });
  }
}

function longBytes(keys: Int32Array, firstId: number, endId: number): number {
  let bytes = 0;
  for (let at = firstId * WIDTH; at < endId * WIDTH; at += WIDTH)
    if (keys[at + 3] === LONG) bytes += keys[at + 2] - keys[at + 1];
  return bytes;
}

import { compressLzo1x, worstLzo1xSize } from './compress.ts';
import { decompressLzo1x } from './decompress.ts';

// Hadoop's framing: an i32 raw length, then pieces (i32 stored length, LZO1X bytes) until that length is reached.
// LZO1X is written out here because the packages that offer it are under the GPL or need a compiler.

/** Even if it grows, a frame stays under 64 KiB, since a Java reader holds each in a buffer of fixed size. */
const FRAME_BYTES = 60_000;

export function compress(raw: Uint8Array): Uint8Array {
  const frames = Math.ceil(raw.length / FRAME_BYTES);
  const stored = new Uint8Array(frames * (8 + worstLzo1xSize(Math.min(raw.length, FRAME_BYTES))));
  const view = new DataView(stored.buffer);
  let at = 0;
  for (let start = 0; start < raw.length; start += FRAME_BYTES) {
    const frame = raw.subarray(start, start + FRAME_BYTES);
    const end = compressLzo1x(frame, stored, at + 8);
    view.setInt32(at, frame.length);
    view.setInt32(at + 4, end - at - 8);
    at = end;
  }
  return stored.subarray(0, at);
}

export function decompress(stored: Uint8Array, rawSize: number): Uint8Array {
  const raw = new Uint8Array(rawSize);
  const view = new DataView(stored.buffer, stored.byteOffset, stored.length);
  let [at, filled] = [0, 0];
  while (filled < rawSize) {
    const frameEnd = filled + view.getUint32(at);
    at += 4;
    while (filled < frameEnd) {
      const pieceEnd = at + 4 + view.getUint32(at);
      filled = decompressLzo1x(stored.subarray(at + 4, pieceEnd), raw, filled);
      at = pieceEnd;
    }
  }
  return raw;
}

import * as lz4 from '#lz4';
import { undecodable } from './codec.ts';

/** The raw size as a little-endian u32, then one LZ4 block. */
export const compress = (raw: Uint8Array): Uint8Array => lz4.compress(raw);

export function decompress(stored: Uint8Array, rawSize: number): Uint8Array {
  // The library allocates whatever the prefix asks for.
  if (new DataView(stored.buffer, stored.byteOffset, stored.length).getUint32(0, true) !== rawSize) {
    throw undecodable('lz4');
  }
  // V8 copies into the library's memory byte by byte unless both sides are aligned.
  return lz4.decompress(stored.byteOffset % 8 === 0 ? stored : stored.slice());
}

import { constants, deflateSync, inflateSync } from 'node:zlib';

/** On rows, higher levels take several times as long and save about a tenth. */
const LEVEL = 1;

// Loops over bytes stay monomorphic only if they never meet a Buffer.
const plain = (buffer: Buffer): Uint8Array => new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length);

/** With room for the whole result in one chunk, zlib runs once and nothing is copied. */
const chunkFor = (size: number): number => Math.max(constants.Z_MIN_CHUNK, size + 1);

export function compress(raw: Uint8Array): Uint8Array {
  return plain(deflateSync(raw, { level: LEVEL, chunkSize: chunkFor(raw.length + 64) }));
}

export function decompress(stored: Uint8Array, rawSize: number): Uint8Array {
  return plain(inflateSync(stored, { chunkSize: chunkFor(rawSize), maxOutputLength: rawSize + 1 }));
}

import { constants, deflateSync, inflateSync } from 'node:zlib';
import { type Effort, ZLIB_LEVELS } from './codec.ts';

// Loops over bytes stay monomorphic only if they never meet a Buffer.
const plain = (buffer: Buffer): Uint8Array => new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.length);

/** With room for the whole result in one chunk, zlib runs once and nothing is copied. */
const chunkFor = (size: number): number => Math.max(constants.Z_MIN_CHUNK, size + 1);

export function compress(raw: Uint8Array, effort: Effort = 'quick'): Uint8Array {
  return plain(deflateSync(raw, { level: ZLIB_LEVELS[effort], chunkSize: chunkFor(raw.length + 64) }));
}

export function decompress(stored: Uint8Array, rawSize: number): Uint8Array {
  return plain(inflateSync(stored, { chunkSize: chunkFor(rawSize), maxOutputLength: rawSize + 1 }));
}

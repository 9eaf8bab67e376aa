import { unzlibSync, zlibSync } from 'fflate';
import { type Effort, ZLIB_LEVELS } from './codec.ts';

export function compress(raw: Uint8Array, effort: Effort = 'quick'): Uint8Array {
  return zlibSync(raw, { level: ZLIB_LEVELS[effort] });
}

export function decompress(stored: Uint8Array, rawSize: number): Uint8Array {
  // The spare byte shows a stream that is too long, which fflate would cut without a word.
  return unzlibSync(stored, { out: new Uint8Array(rawSize + 1) });
}

import { unzlibSync, zlibSync } from 'fflate';

export function compress(raw: Uint8Array): Uint8Array {
  return zlibSync(raw, { level: 1 });
}

export function decompress(stored: Uint8Array, rawSize: number): Uint8Array {
  // The spare byte shows a stream that is too long, which fflate would cut without a word.
  return unzlibSync(stored, { out: new Uint8Array(rawSize + 1) });
}

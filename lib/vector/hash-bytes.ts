import { viewOf } from './arrays.ts';
import { rowLoop } from './generate.ts';
import type { BytesVector } from './vector.ts';

export function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashRange(view: DataView, start: number, end: number): number {
  let hash = Math.imul(end - start, 0x85ebca6b);
  if (end - start >= 8) {
    // Two chains, so that neither waits for the other's multiplications.
    let other = hash;
    for (let at = start; at < end - 8; at += 8) {
      hash = mix(hash, view.getInt32(at, true));
      other = mix(other, view.getInt32(at + 4, true));
    }
    hash = mix(mix(mix(hash, view.getInt32(end - 8, true)), 0), mix(other, view.getInt32(end - 4, true)));
  } else if (end - start >= 4) hash = mix(mix(hash, view.getInt32(start, true)), view.getInt32(end - 4, true));
  else for (let at = start; at < end; at++) hash = mix(hash, view.getUint8(at));
  return mix(hash, 0);
}

const hashRanges = rowLoop<[DataView, Int32Array, Int32Array, Int32Array]>(
  'hashRanges',
  'view, starts, ends, hashes',
  'hashes[i] = hashRange(view, starts[i], ends[i]);',
  { hashRange },
);

export function hashBytes({ data, starts, ends, length }: BytesVector): Int32Array {
  const [view, hashes] = [viewOf(data), new Int32Array(length)];
  hashRanges(length, view, starts, ends, hashes);
  return hashes;
}

export function sameBytes(
  a: DataView,
  aStart: number,
  aEnd: number,
  b: DataView,
  bStart: number,
  bEnd: number,
): boolean {
  const length = aEnd - aStart;
  if (length !== bEnd - bStart) return false;
  if (length < 4) {
    for (let i = 0; i < length; i++) if (a.getUint8(aStart + i) !== b.getUint8(bStart + i)) return false;
    return true;
  }
  for (let i = 0; i < length - 4; i += 4)
    if (a.getInt32(aStart + i, true) !== b.getInt32(bStart + i, true)) return false;
  return a.getInt32(aEnd - 4, true) === b.getInt32(bEnd - 4, true);
}

// In UTF-8 one character's bytes never occur inside another's, so searching bytes is searching text.

/** Whether `part[partStart .. partEnd)` is at `data[at ..)`, which must have room for it. */
export function hasBytesAt(
  data: Uint8Array,
  at: number,
  part: Uint8Array,
  partStart: number,
  partEnd: number,
): boolean {
  for (let i = partStart; i < partEnd; i++) if (data[at + i - partStart] !== part[i]) return false;
  return true;
}

/** Where `part[partStart .. partEnd)` first is within `data[start .. end)`, or -1. */
export function findBytes(
  data: Uint8Array,
  start: number,
  end: number,
  part: Uint8Array,
  partStart: number,
  partEnd: number,
): number {
  if (partStart === partEnd) return start;
  const first = part[partStart];
  const last = end - (partEnd - partStart);
  for (let at = start; at <= last; at++) {
    if (data[at] === first && hasBytesAt(data, at + 1, part, partStart + 1, partEnd)) return at;
  }
  return -1;
}

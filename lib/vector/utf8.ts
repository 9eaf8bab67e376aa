const encoder = new TextEncoder();
// A byte-order mark inside a value is data.
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

export const encodeText = (text: string): Uint8Array => encoder.encode(text);

export const decodeText = (data: Uint8Array, start = 0, end = data.length): string =>
  decoder.decode(data.subarray(start, end));

/** Writes `text` at `offset`, where three bytes a code unit must be free, and returns the new offset. */
export function writeText(text: string, data: Uint8Array, offset: number): number {
  // The call into the encoder costs more than writing short text in an alphabet by hand.
  if (text.length <= 48) {
    let at = offset;
    let i = 0;
    for (; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      if (unit >= 0x800) break;
      if (unit >= 0x80) data[at++] = 0xc0 | (unit >> 6);
      data[at++] = unit >= 0x80 ? 0x80 | (unit & 0x3f) : unit;
    }
    if (i === text.length) return at;
  }
  return offset + encoder.encodeInto(text, data.subarray(offset)).written;
}

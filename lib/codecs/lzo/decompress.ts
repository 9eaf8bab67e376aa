import { undecodable } from '../codec.ts';

/*
 * An LZO1X stream is instructions, each a run of literals or a match that is followed by S literals:
 *
 *   0000LLLL                        after no literals: 3 + L literals
 *   0000DDSS HHHHHHHH               after 1 to 3 literals: 2 bytes from up to 1 KiB back
 *                                   after more: 3 bytes from 2 to 3 KiB back
 *   0001HLLL DDDDDDSS DDDDDDDD      2 + L bytes from 16 to 48 KiB back; exactly 16 KiB ends the stream
 *   001LLLLL DDDDDDSS DDDDDDDD      2 + L bytes from up to 16 KiB back
 *   LLLDDDSS HHHHHHHH               1 + L bytes from up to 2 KiB back
 *
 * An L of 0 is continued: 255 for each zero byte, then one last byte.
 */

/** Writes the stream's bytes at `raw[start]`, and returns where they end. */
export function decompressLzo1x(stored: Uint8Array, raw: Uint8Array, start: number): number {
  let [at, to] = [0, start];
  let literals = stored[0] > 17 ? stored[at++] - 17 : 0;
  for (;;) {
    if (at + literals >= stored.length || to + literals > raw.length) throw undecodable('lzo');
    for (let i = 0; i < literals; i++) raw[to++] = stored[at++];

    const code = stored[at++];
    const isRun = code < 16 && literals === 0;
    const lengthMask = isRun ? 15 : code >= 32 ? 31 : 7;
    let length = code & lengthMask;
    if (length === 0 && (isRun || (code >= 16 && code < 64))) {
      for (; stored[at] === 0; at++) length += 255;
      if (at >= stored.length) throw undecodable('lzo');
      length += lengthMask + stored[at++];
    }
    if (isRun) {
      literals = length + 3;
      continue;
    }

    let distance: number;
    if (code >= 64) {
      length = (code >> 5) + 1;
      distance = (stored[at++] << 3) + ((code >> 2) & 7) + 1;
    } else if (code < 16) {
      length = literals < 4 ? 2 : 3;
      distance = (stored[at++] << 2) + (code >> 2) + (literals < 4 ? 1 : 2049);
    } else {
      length += 2;
      distance = (stored[at] >> 2) + (stored[at + 1] << 6) + (code >= 32 ? 1 : 16_384 + ((code & 8) << 11));
      at += 2;
      if (code < 32 && distance === 16_384 && at === stored.length) return to;
    }
    literals = stored[at - 2] & 3;
    if (to - distance < start || to + length > raw.length) throw undecodable('lzo');
    for (let i = 0; i < length; i++, to++) raw[to] = raw[to - distance];
  }
}

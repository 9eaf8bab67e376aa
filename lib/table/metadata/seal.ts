import { crc32 } from '../../codecs/crc32.ts';
import { ByteReader, malformed } from '../../tfile/byte-reader.ts';
import { ByteWriter } from '../../tfile/byte-writer.ts';

export function checkCrc(bytes: Uint8Array, expected: number): Uint8Array {
  if (crc32(bytes) !== expected) throw malformed('the checksum does not match');
  return bytes;
}

/** Each meta block of ours starts with the CRC-32 of the rest. */
export function seal(content: ByteWriter): Uint8Array {
  const bytes = content.finish();
  return new ByteWriter().i32(crc32(bytes)).bytes(bytes).finish();
}

export function unseal(block: Uint8Array): ByteReader {
  const reader = new ByteReader(block);
  checkCrc(block.subarray(4), reader.u32());
  return reader;
}

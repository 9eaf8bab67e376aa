import { crc32 as checksum } from '#crc32';

/** The CRC-32 of zlib and zip, as an unsigned number. */
export const crc32 = (bytes: Uint8Array): number => checksum(bytes) >>> 0;

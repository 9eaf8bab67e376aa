/*
 * A TFile:
 *
 *   magic
 *   data blocks, then meta blocks, each compressed on its own
 *   meta index     the name, codec and region of each meta block
 *   trailer        i64 offset of the meta index, i16 1, i16 0, magic
 *
 * Three meta blocks describe the data blocks: `TFile.meta` (rows and comparator), `TFile.index`
 * (each block's last key and rows) and `BCFile.index` (their codec and regions).
 */

export const MAGIC = Uint8Array.of(
  ...[0xd1, 0x11, 0xd3, 0x68, 0x91, 0xb5, 0xd7, 0xb6],
  ...[0x39, 0xdf, 0x41, 0x40, 0x92, 0xba, 0xe1, 0x50],
);
export const TRAILER_BYTES = 28;
export const META_PREFIX = 'data:';
export const SUMMARY_BLOCK = 'TFile.meta';
export const KEY_INDEX_BLOCK = 'TFile.index';
export const REGION_INDEX_BLOCK = 'BCFile.index';
export const MAX_KEY_BYTES = 64 * 1024;
/** Positions inside a block are 32 bits wide. */
export const MAX_BLOCK_BYTES = 2 ** 31 - 2;
export const NO_KEY = new Uint8Array(0);

export interface Region {
  offset: number;
  storedSize: number;
  rawSize: number;
}

export interface DataBlock extends Region {
  rows: number;
  lastKey: Uint8Array;
}

export interface DataIndex {
  codec: string;
  firstKey: Uint8Array;
  blocks: DataBlock[];
}

import { type ByteReader, malformed } from '../../tfile/byte-reader.ts';
import { ByteWriter } from '../../tfile/byte-writer.ts';
import { type DataIndex, MAGIC, MAX_BLOCK_BYTES } from '../../tfile/layout.ts';
import { seal, unseal } from './seal.ts';

/** Our index of a part's blocks. It is kept in the part, and again in `.meta`, so that planning opens no part. */
export const BLOCK_INDEX = 'zebra-tables.blocks';
export const MAX_BLOCK_ROWS = 65_536;

export interface PageEntry {
  storedSize: number;
  rawSize: number;
  /** Apache Zebra writes none. */
  crc?: number;
}

export interface BlockEntry {
  rows: number;
  offset: number;
  lastKey: Uint8Array;
  pages: PageEntry[];
  statistics?: Uint8Array;
}

export interface BlockIndex {
  codec: string;
  firstKey: Uint8Array;
  blocks: BlockEntry[];
}

export const storedSizeOf = (pages: PageEntry[]): number => pages.reduce((sum, page) => sum + page.storedSize, 0);
export const rawSizeOf = (pages: PageEntry[]): number => pages.reduce((sum, page) => sum + page.rawSize, 0);
export const rowsIn = (items: readonly { rows: number }[]): number => items.reduce((sum, { rows }) => sum + rows, 0);

export function encodeBlockIndex({ codec, firstKey, blocks }: BlockIndex): Uint8Array {
  const out = new ByteWriter().vstring(codec).vbytes(firstKey).vint(blocks.length);
  for (const { rows, lastKey, pages, statistics = new Uint8Array() } of blocks) {
    out.vint(rows).vbytes(lastKey).vint(pages.length);
    for (const { storedSize, rawSize, crc = 0 } of pages) out.vint(storedSize).vint(rawSize).i32(crc);
    out.vbytes(statistics);
  }
  return seal(out);
}

function readPage(reader: ByteReader): PageEntry {
  const page = { storedSize: reader.size(), rawSize: reader.size(), crc: reader.u32() };
  if (Math.max(page.storedSize, page.rawSize) > MAX_BLOCK_BYTES) throw malformed('a page is over 2 GiB');
  return page;
}

export function decodeBlockIndex(bytes: Uint8Array): BlockIndex {
  const reader = unseal(bytes);
  const [codec, firstKey] = [reader.vstring(), reader.vbytes()];
  let end = MAGIC.length;
  const blocks = reader.list(reader.vint(), (): BlockEntry => {
    const [rows, lastKey, offset] = [reader.size(), reader.vbytes(), end];
    if (rows === 0 || rows > MAX_BLOCK_ROWS) throw malformed('a block has an impossible number of rows');
    const pages = reader.list(reader.vint(), () => readPage(reader));
    end += storedSizeOf(pages);
    return { rows, offset, lastKey, pages, statistics: reader.vbytes() };
  });
  return { codec, firstKey, blocks };
}

/** No codec packs the smallest record more tightly than this. */
const MAX_ROWS_PER_BYTE = 256;

/** What a TFile's own index says, for the parts that Apache Zebra wrote. */
export function fromDataIndex({ codec, firstKey, blocks }: DataIndex): BlockIndex {
  const entries = blocks.map(({ rows, offset, lastKey, storedSize, rawSize }): BlockEntry => {
    if (rows > storedSize * MAX_ROWS_PER_BYTE) throw malformed('a block has an impossible number of rows');
    return { rows, offset, lastKey, pages: [{ storedSize, rawSize }] };
  });
  return { codec, firstKey, blocks: entries };
}

/** To a TFile, a block of separately compressed pages is not compressed. */
export function toDataIndex({ codec, firstKey, blocks }: BlockIndex, isPaged: boolean): DataIndex {
  const regions = blocks.map(({ rows, offset, lastKey, pages }) => {
    const storedSize = storedSizeOf(pages);
    return { rows, offset, lastKey, storedSize, rawSize: isPaged ? storedSize : rawSizeOf(pages) };
  });
  return { codec: isPaged ? 'none' : codec, firstKey, blocks: regions };
}

import { loadCodec } from '../codecs/registry.ts';
import { compareText } from '../fs/paths.ts';
import { ByteWriter } from './byte-writer.ts';
import {
  type DataIndex,
  KEY_INDEX_BLOCK,
  MAGIC,
  META_PREFIX,
  NO_KEY,
  REGION_INDEX_BLOCK,
  type Region,
  SUMMARY_BLOCK,
} from './layout.ts';

export interface MetaBlock {
  name: string;
  codec: string;
  content: Uint8Array;
}

function writeRegion(out: ByteWriter, { offset, storedSize, rawSize }: Region): void {
  out.vint(offset).vint(storedSize).vint(rawSize);
}

function indexBlocks({ codec, firstKey, blocks }: DataIndex, comparator: string): MetaBlock[] {
  const rows = blocks.reduce((sum, block) => sum + block.rows, 0);
  const summary = new ByteWriter().i16(1).i16(0).vint(rows).vstring(comparator);
  const keys = new ByteWriter().vbytes(rows > 0 ? new ByteWriter().vbytes(firstKey).finish() : NO_KEY);
  const regions = new ByteWriter().vstring(codec).vint(blocks.length);
  for (const block of blocks) {
    keys.vbytes(new ByteWriter().vbytes(block.lastKey).vint(block.rows).finish());
    writeRegion(regions, block);
  }
  return [
    { name: SUMMARY_BLOCK, codec: 'none', content: summary.finish() },
    { name: KEY_INDEX_BLOCK, codec, content: keys.finish() },
    { name: REGION_INDEX_BLOCK, codec, content: regions.finish() },
  ];
}

/** Everything that follows the magic and the data blocks. */
export async function encodeTail(index: DataIndex, comparator: string, extra: MetaBlock[]): Promise<Uint8Array> {
  const last = index.blocks.at(-1);
  let offset = last ? last.offset + last.storedSize : MAGIC.length;
  const out = new ByteWriter();
  const placed: (MetaBlock & Region)[] = [];
  for (const block of [...extra, ...indexBlocks(index, comparator)]) {
    const stored = (await loadCodec(block.codec)).compress(block.content);
    placed.push({ ...block, offset, storedSize: stored.length, rawSize: block.content.length });
    out.bytes(stored);
    offset += stored.length;
  }
  out.vint(placed.length);
  for (const block of placed.sort((a, b) => compareText(a.name, b.name))) {
    writeRegion(out.vstring(META_PREFIX + block.name).vstring(block.codec), block);
  }
  return out.i64(offset).i16(1).i16(0).bytes(MAGIC).finish();
}

/** A whole TFile with no rows. It is not compressed, so that opening a table loads no codec. */
export async function encodeMetaFile(blocks: Record<string, Uint8Array>): Promise<Uint8Array> {
  const extra = Object.entries(blocks).map(([name, content]) => ({ name, codec: 'none', content }));
  const tail = await encodeTail({ codec: 'none', firstKey: NO_KEY, blocks: [] }, '', extra);
  return new ByteWriter().bytes(MAGIC).bytes(tail).finish();
}

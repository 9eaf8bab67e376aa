import { loadCodec } from '../codecs/registry.ts';
import type { ReadableFile } from '../fs/file-system.ts';
import { ByteReader, malformed } from './byte-reader.ts';
import {
  type DataIndex,
  KEY_INDEX_BLOCK,
  MAGIC,
  MAX_BLOCK_BYTES,
  META_PREFIX,
  NO_KEY,
  REGION_INDEX_BLOCK,
  type Region,
  SUMMARY_BLOCK,
  TRAILER_BYTES,
} from './layout.ts';

/** One read of this many bytes from the end usually holds every index. */
const TAIL_BYTES = 16 * 1024;
const MAX_META_BYTES = 256 * 2 ** 20;

type Bytes = Pick<ReadableFile, 'size' | 'read'>;

export const isMagic = (bytes: Uint8Array): boolean => MAGIC.every((byte, i) => bytes[i] === byte);

/** The indexes and meta blocks of a TFile. The file must stay open while they are read. */
export class TFileReader {
  private readonly file: Bytes;
  private readonly metaBlocks = new Map<string, Region & { codec: string }>();

  private constructor(file: Bytes) {
    this.file = file;
  }

  static async open(file: Bytes): Promise<TFileReader> {
    if (file.size < MAGIC.length + TRAILER_BYTES) throw malformed('it is cut short');
    const tailStart = Math.max(0, file.size - TAIL_BYTES);
    const tail = await file.read(tailStart, file.size - tailStart);
    const reader = new TFileReader({
      size: file.size,
      read: async (offset, length) =>
        offset < tailStart ? file.read(offset, length) : tail.subarray(offset - tailStart, offset - tailStart + length),
    });
    await reader.readMetaIndex(new ByteReader(tail.subarray(-TRAILER_BYTES)));
    return reader;
  }

  static of(bytes: Uint8Array): Promise<TFileReader> {
    return TFileReader.open({ size: bytes.length, read: async (at, length) => bytes.subarray(at, at + length) });
  }

  has(name: string): boolean {
    return this.metaBlocks.has(META_PREFIX + name);
  }

  async metaBlock(name: string): Promise<Uint8Array> {
    const block = this.metaBlocks.get(META_PREFIX + name);
    if (!block) throw malformed(`it has no "${name}" block`);
    if (block.rawSize > MAX_META_BYTES) throw malformed(`its "${name}" block is over the limit of 256 MiB`);
    const codec = await loadCodec(block.codec);
    return codec.decompress(await this.file.read(block.offset, block.storedSize), block.rawSize);
  }

  async dataIndex(): Promise<DataIndex> {
    const summary = new ByteReader(await this.metaBlock(SUMMARY_BLOCK));
    const keys = new ByteReader(await this.metaBlock(KEY_INDEX_BLOCK));
    const regions = new ByteReader(await this.metaBlock(REGION_INDEX_BLOCK));
    const codec = regions.vstring();
    const firstEntry = keys.vbytes();
    const blocks = regions.list(regions.vint(), () => {
      const entry = new ByteReader(keys.vbytes());
      return { ...this.readRegion(regions), lastKey: entry.vbytes(), rows: entry.size() };
    });
    summary.skip(4);
    if (summary.vint() !== blocks.reduce((sum, { rows }) => sum + rows, 0)) {
      throw malformed('its indexes disagree on the number of rows');
    }
    return { codec, firstKey: blocks.length > 0 ? new ByteReader(firstEntry).vbytes() : NO_KEY, blocks };
  }

  private async readMetaIndex(trailer: ByteReader): Promise<void> {
    const [start, major] = [trailer.i64(), trailer.i16(), trailer.i16()];
    if (!isMagic(trailer.bytes(MAGIC.length))) throw malformed('it is cut short, or is not a TFile');
    if (major !== 1) throw malformed(`it has the unknown TFile version ${major}`);
    const length = this.file.size - TRAILER_BYTES - start;
    if (start < MAGIC.length || length < 0 || length > MAX_META_BYTES) throw malformed('its index is out of place');
    const index = new ByteReader(await this.file.read(start, length));
    index.list(index.vint(), () =>
      this.metaBlocks.set(index.vstring(), { codec: index.vstring(), ...this.readRegion(index) }),
    );
  }

  private readRegion(reader: ByteReader): Region {
    const region = { offset: reader.size(), storedSize: reader.size(), rawSize: reader.size() };
    if (region.offset + region.storedSize > this.file.size) throw malformed('a block lies past its end');
    if (Math.max(region.storedSize, region.rawSize) > MAX_BLOCK_BYTES) throw malformed('a block is over 2 GiB');
    return region;
  }
}

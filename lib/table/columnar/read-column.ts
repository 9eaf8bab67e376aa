import { type DataType, type Field, isSimple } from '../../schema/types.ts';
import { malformed } from '../../tfile/byte-reader.ts';
import { itemTypeOf } from '../../vector/read.ts';
import type { UsedParts } from '../../vector/source.ts';
import { constant, take, withNulls } from '../../vector/take.ts';
import { packedListVector, recordVector, type VariantVector, type Vector } from '../../vector/vector.ts';
import { checkCodes } from './distinct.ts';
import { readInts } from './ints.ts';
import { readOffsets } from './lengths.ts';
import type { PageReader, Picks } from './page.ts';
import { readSimpleValues } from './simple-values.ts';
import { deeperToRead, readType } from './stored-type.ts';
import { readValidity } from './validity.ts';

/** What to decode of a stored column. */
export interface ColumnRead {
  type: DataType;
  /** How many rows are stored. */
  count: number;
  picks: Picks;
  parts?: UsedParts;
  depth: number;
}

const lengthOf = ({ count, picks }: ColumnRead): number => picks?.length ?? count;

function readRecord(page: PageReader, fields: Field[], read: ColumnRead): Vector {
  const used = read.parts && 'fields' in read.parts ? new Map(read.parts.fields.map((f) => [f.index, f])) : undefined;
  const vectors = fields.map(({ type }, i) => {
    const frame = page.framed();
    if (used && !used.has(i)) return constant(null, type, lengthOf(read));
    return readColumn(frame, { ...read, type, parts: used?.get(i)?.parts });
  });
  return recordVector(vectors, lengthOf(read), null);
}

function areEntries(items: Vector): boolean {
  return items.kind === 'record' && items.fields[0].kind !== 'variant' && !items.fields[0].valid?.includes(0);
}

function readList(page: PageReader, { type, count, picks, depth }: ColumnRead): Vector {
  const offsets = readOffsets(page, new Int32Array(count + 1));
  const itemType = itemTypeOf(type);
  page.admit(offsets[count], itemType);
  const items = readColumn(page, { type: itemType, count: offsets[count], picks: null, depth });
  if (type.kind === 'map' && !areEntries(items)) throw malformed('a page holds a map with an invalid key');
  const lists = packedListVector(items, offsets, null);
  return picks ? take(lists, picks) : lists;
}

function readValues(page: PageReader, read: ColumnRead): Vector {
  const { type, count, picks } = read;
  const inner = { ...read, depth: deeperToRead(read.depth) };
  if (isSimple(type)) return readSimpleValues(page, type.kind, count, picks);
  return type.kind === 'record' && type.fields ? readRecord(page, type.fields, inner) : readList(page, inner);
}

function readVariant(page: PageReader, memberCount: number, { count, picks, depth }: ColumnRead): Vector {
  const tags = checkCodes(readInts(page, count, null, new Int32Array(count)), memberCount);
  const [slots, counts] = [new Int32Array(count), new Int32Array(memberCount)];
  for (let row = 0; row < count; row++) slots[row] = counts[tags[row]]++;
  if (counts.includes(0)) throw malformed('a page names a type that no value has');
  const members = Array.from(counts, (memberLength) => {
    const type = readType(page, depth);
    page.admit(memberLength, type);
    return { type, vector: readValues(page, { type, count: memberLength, picks: null, depth }) };
  });
  const variant: VariantVector = { kind: 'variant', length: count, valid: null, tags, slots, members };
  return picks ? take(variant, picks) : variant;
}

export function readColumn(page: PageReader, read: ColumnRead): Vector {
  const { present, valid, picks } = readValidity(page, read.count, read.picks);
  if (present === 0) return constant(null, read.type, lengthOf(read));
  const memberCount = page.count(present, 0);
  // Where most rows are null, it is cheaper to decode each value once and then spread them out.
  const isSparse = picks !== null && present * 2 < picks.length;
  const values = { ...read, count: present, picks: isSparse ? null : picks };
  const decoded = memberCount === 0 ? readValues(page, values) : readVariant(page, memberCount, values);
  const vector = isSparse ? take(decoded, picks) : decoded;
  return valid ? withNulls(vector, valid) : vector;
}

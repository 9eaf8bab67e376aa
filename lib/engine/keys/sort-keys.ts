/*
 * A sort key is bytes that compare as the values do. A value is its type's rank (0 for null) and a
 * body, and is never a prefix of another, so keys can be joined, and inverted for descending order.
 */
import { BYTES, type DataType } from '../../schema/types.ts';
import { copyBytes, viewOf, withRoom } from '../../vector/arrays.ts';
import { checkExtent, packBytes, packList, shifted } from '../../vector/compact.ts';
import { concat, fieldType } from '../../vector/concat.ts';
import { rowLoop } from '../../vector/generate.ts';
import { itemTypeOf } from '../../vector/read.ts';
import { plainText, take } from '../../vector/take.ts';
import { totalLength } from '../../vector/total-length.ts';
import {
  type BytesVector,
  bytesVector,
  type FixedVector,
  fixedVector,
  type ListVector,
  packedBytesVector,
  type RecordVector,
  type TextVector,
  type VariantVector,
  type Vector,
} from '../../vector/vector.ts';
import { decimalKeys } from './decimal-keys.ts';
import { clearNulls, numberWords } from './number-words.ts';
import { sortRows } from './radix-sort.ts';

/** Pig orders values of different types by these numbers. */
const TYPE_RANKS: Record<DataType['kind'], number> = {
  bool: 5,
  int: 10,
  long: 15,
  float: 20,
  double: 25,
  datetime: 30,
  bytes: 50,
  string: 55,
  biginteger: 65,
  bigdecimal: 70,
  map: 100,
  record: 110,
  collection: 120,
};

const BYTE_ORDER = Uint8Array.from({ length: 256 }, (_, byte) => byte);

/** Java compares UTF-16, in which characters past U+FFFF (lead bytes F0 to F4) come before U+E000 (EE, EF). */
const JAVA_ORDER = BYTE_ORDER.map((byte) => (byte < 0xee || byte > 0xf4 ? byte : byte < 0xf0 ? byte + 5 : byte - 2));

/** As in Pig, a lone string key orders by its UTF-8 bytes, and any other string as Java's strings do. */
export function encodeSortKeys(columns: Vector[], types: DataType[], descending: boolean[] = []): BytesVector {
  const order = columns.length === 1 && types[0].kind === 'string' ? BYTE_ORDER : JAVA_ORDER;
  return joinKeys(columns.map((column, i) => encodeSortKey(column, types[i], descending[i], order)));
}

const invert = rowLoop<[Int32Array]>('invert', 'words', 'words[i] = ~words[i];');

/** The bytes that one column contributes to a key of several. */
export function encodeSortKey(vector: Vector, type: DataType, descending = false, order = JAVA_ORDER): BytesVector {
  const keys = encode(vector, type, order);
  if (!descending) return keys;
  const packed = packBytes(keys);
  const words = new Int32Array(Math.ceil(packed.data.length / 4));
  const data = new Uint8Array(words.buffer, 0, packed.data.length);
  data.set(packed.data);
  invert(words.length, words);
  return { ...packed, data };
}

function encode(vector: Vector, type: DataType, order: Uint8Array): BytesVector {
  const rank = TYPE_RANKS[type.kind];
  switch (vector.kind) {
    case 'bytes':
    case 'dictionary':
      if (type.kind === 'biginteger' || type.kind === 'bigdecimal') return encodeDecimals(vector, type);
      return encodeText(plainText(vector), rank, type.kind === 'string' ? order : BYTE_ORDER);
    case 'record':
      return encodeRecords(vector, type);
    case 'list':
      return encodeLists(vector, type);
    case 'variant':
      return encodeVariants(vector);
    default:
      return encodeNumbers(vector, rank);
  }
}

const multiples = rowLoop<[number, Int32Array]>('multiples', 'width, offsets', 'offsets[i] = i * width;');

export function fixedWidthKeys(data: Uint8Array, width: number): BytesVector {
  const offsets = new Int32Array(data.length / width + 1);
  multiples(offsets.length, width, offsets);
  return packedBytesVector(data, offsets, null);
}

const putRanks = rowLoop<[Uint8Array, number, number, Uint8Array | null]>(
  'putRanks',
  'data, width, rank, valid',
  'data[i * width] = valid === null ? rank : rank * valid[i];',
);

const putWords = rowLoop<[DataView, number, number, Int32Array, number]>(
  'putWords',
  'view, width, offset, words, sign',
  'view.setInt32(i * width + offset, words[i] ^ sign);',
);

function encodeNumbers(vector: FixedVector, rank: number): BytesVector {
  const { length, valid } = vector;
  const words = numberWords(vector).map((word) => clearNulls(word, valid));
  const width = 1 + 4 * words.length;
  const data = new Uint8Array(length * width);
  putRanks(length, data, width, rank, valid);
  for (const [i, word] of words.entries())
    putWords(length, viewOf(data), width, 1 + 4 * i, word, i === 0 ? 1 << 31 : 0);
  return fixedWidthKeys(data, width);
}

/** Text ends with 00, so the bytes 00 and 01 inside it are written as 01 01 and 01 02. */
function encodeText({ data, starts, ends, valid, length }: BytesVector, rank: number, order: Uint8Array): BytesVector {
  let size = 2 * length;
  for (let row = 0; row < length; row++) size += ends[row] - starts[row];
  checkExtent(size);
  let keys = new Uint8Array(size);
  const offsets = new Int32Array(length + 1);
  let at = 0;
  for (let row = 0; row < length; row++) {
    if (valid === null || valid[row]) {
      keys[at++] = rank;
      for (let i = starts[row], end = ends[row]; i < end; i++) {
        const byte = data[i];
        if (byte > 1) keys[at++] = order[byte];
        else {
          if (keys.length === size) keys = withRoom(keys, 2 * size);
          keys[at++] = 1;
          keys[at++] = byte + 1;
        }
      }
    }
    offsets[row + 1] = ++at;
  }
  return packedBytesVector(keys.subarray(0, at), offsets, null);
}

function ranksOf({ length, valid }: Vector, type: DataType): BytesVector {
  const rank = TYPE_RANKS[type.kind];
  return fixedWidthKeys(valid ? valid.map((flag) => flag * rank) : new Uint8Array(length).fill(rank), 1);
}

function encodeDecimals(vector: TextVector, type: DataType): BytesVector {
  return joinKeys([ranksOf(vector, type), decimalKeys(plainText(vector))]);
}

function encodeRecords(vector: RecordVector, type: DataType): BytesVector {
  // Datetimes compare by instant, whatever their offsets.
  const fields = type.kind === 'datetime' ? vector.fields.slice(0, 1) : vector.fields;
  return joinKeys([ranksOf(vector, type), ...fields.map((field, i) => encodeSortKey(field, fieldType(type, i)))]);
}

/** The size, then the items. Collections and maps have no order of their own, so theirs are sorted. */
function encodeLists(vector: ListVector, type: DataType): BytesVector {
  const list = packList(vector);
  const { items, starts, ends } = list;
  let itemKeys = encodeSortKey(items, itemTypeOf(type));
  if (type.kind !== 'record') {
    const owners = new Int32Array(items.length);
    starts.forEach((start, row) => void owners.fill(row, start, ends[row]));
    itemKeys = take(itemKeys, sortRows(joinKeys([encodeNumbers(fixedVector('int', owners, null), 0), itemKeys])));
  }
  return listKeys(list, itemKeys, TYPE_RANKS[type.kind]);
}

/** For each row of a packed list: the rank, its size, and its items' keys. */
export function listKeys({ starts, ends, valid }: ListVector, itemKeys: BytesVector, rank: number): BytesVector {
  const packed = packBytes(itemKeys);
  const byteOffset = (item: number): number => (item === 0 ? 0 : packed.ends[item - 1]);
  const sizes = fixedVector(
    'int',
    ends.map((end, row) => end - starts[row]),
    valid,
  );
  const bodies = bytesVector(packed.data, starts.map(byteOffset), ends.map(byteOffset), null);
  return joinKeys([encodeNumbers(sizes, rank), bodies]);
}

/** Where each row's value would be if the members were laid end to end; -1 for a null. */
export function rowsInMembers({ members, tags, slots, valid, length }: VariantVector): Int32Array {
  const [firsts, rows] = [new Int32Array(members.length), new Int32Array(length)];
  for (let tag = 1; tag < members.length; tag++) firsts[tag] = firsts[tag - 1] + members[tag - 1].vector.length;
  for (let row = 0; row < length; row++)
    rows[row] = valid !== null && valid[row] === 0 ? -1 : firsts[tags[row]] + slots[row];
  return rows;
}

function encodeVariants(variant: VariantVector): BytesVector {
  const nullKey = fixedWidthKeys(Uint8Array.of(0), 1);
  const keys = concat([nullKey, ...variant.members.map(({ vector, type }) => encodeSortKey(vector, type))], BYTES);
  const rows = rowsInMembers(variant);
  return take(keys as BytesVector, shifted(rows, 1, rows));
}

/** For each row, the parts' bytes one after another. */
export function joinKeys(parts: BytesVector[]): BytesVector {
  if (parts.length === 1) return parts[0];
  const { length } = parts[0];
  const offsets = new Int32Array(length + 1);
  const size = parts.reduce((sum, part) => sum + totalLength(part), 0);
  checkExtent(size);
  for (const { starts, ends } of parts) addTotals(length, starts, ends, offsets);
  const data = new Uint8Array(size);
  const [to, cursors] = [viewOf(data), offsets.slice()];
  for (const part of parts) appendPart(length, viewOf(part.data), part.starts, part.ends, to, cursors);
  return packedBytesVector(data, offsets, null);
}

const addTotals = rowLoop<[Int32Array, Int32Array, Int32Array]>(
  'addTotals',
  'starts, ends, offsets',
  'carry = (carry + ends[i] - starts[i]) | 0; offsets[i + 1] += carry;',
);

const appendPart = rowLoop<[DataView, Int32Array, Int32Array, DataView, Int32Array]>(
  'appendPart',
  'from, starts, ends, to, cursors',
  'copyBytes(from, starts[i], ends[i], to, cursors[i]); cursors[i] += ends[i] - starts[i];',
  { copyBytes },
);

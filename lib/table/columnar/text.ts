/* Strings and bytes: their lengths and then their content, or that for a dictionary and then codes. */
import { checkExtent, joinRanges, OVERRUN } from '../../vector/compact.ts';
import { hashBytes } from '../../vector/hash-bytes.ts';
import { plainText, take } from '../../vector/take.ts';
import {
  type BytesVector,
  type DictionaryVector,
  dictionaryVector,
  packedBytesVector,
  type TextVector,
} from '../../vector/vector.ts';
import { checkCodes, estimateDistinct, sampleRows } from './distinct.ts';
import { distinctText } from './distinct-text.ts';
import { gatherInts, readInts, writeInts } from './ints.ts';
import { readOffsets, writeLengths } from './lengths.ts';
import type { PageReader, PageWriter, Picks } from './page.ts';
import { scratchBytes, scratchInts } from './scratch.ts';

/** With more distinct values than this for each row, a dictionary costs more time than it saves. */
const MAX_DISTINCT_SHARE = 0.45;

function contentOf(vector: BytesVector, size: number): Uint8Array {
  const { data, starts, ends, length } = vector;
  let adjoining = 1;
  while (adjoining < length && starts[adjoining] === ends[adjoining - 1]) adjoining++;
  if (adjoining === length) return data.subarray(starts[0], starts[0] + size);
  return joinRanges(vector, scratchBytes(size + OVERRUN), 0).subarray(0, size);
}

function writePlain(page: PageWriter, vector: BytesVector): void {
  const size = writeLengths(page, vector);
  checkExtent(size);
  page.section(contentOf(vector, size));
}

/** The share of rows that differ from the row before. A scattered sample alone would miss short runs. */
function changeRate(vector: BytesVector): number {
  const rows = sampleRows(vector.length - 1, vector.length);
  const hashes = hashBytes(take(vector, rows));
  const nextRows = rows.map((row) => row + 1);
  const changes = hashBytes(take(vector, nextRows)).filter((hash, i) => hash !== hashes[i]);
  return changes.length / rows.length;
}

function repeatsEnough(vector: BytesVector): boolean {
  if (vector.length < 2) return false;
  const distinct = estimateDistinct(distinctText(take(vector, sampleRows(vector.length))), vector.length);
  return distinct <= vector.length * MAX_DISTINCT_SHARE || changeRate(vector) <= MAX_DISTINCT_SHARE;
}

/** The same rows, with only the entries that they use, in order of first use. */
function withUsedEntries({ entries, codes }: DictionaryVector): DictionaryVector {
  const [renumbered, used] = [scratchInts(entries.length).fill(-1), scratchInts(entries.length)];
  const newCodes = scratchInts(codes.length);
  let size = 0;
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    if (renumbered[code] < 0) {
      used[size] = code;
      renumbered[code] = size++;
    }
    newCodes[row] = renumbered[code];
  }
  return dictionaryVector(take(entries, used.subarray(0, size)), newCodes, null);
}

/** The values with each distinct one held once, or plain if they seldom repeat. */
function bestForm(vector: TextVector): TextVector {
  const coded = vector.kind === 'dictionary' && vector.entries.length <= 4 * vector.length && withUsedEntries(vector);
  if (coded && coded.entries.length <= vector.length * MAX_DISTINCT_SHARE) {
    const { firsts, codes } = distinctText(coded.entries);
    if (firsts.length === coded.entries.length) return coded;
    return dictionaryVector(take(coded.entries, firsts), gatherInts(codes, coded.codes), null);
  }
  const plain = plainText(vector);
  if (!repeatsEnough(plain)) return plain;
  const { firsts, codes } = distinctText(plain);
  return dictionaryVector(take(plain, firsts), codes, null);
}

export function writeText(page: PageWriter, vector: TextVector): void {
  const form = bestForm(vector);
  if (form.kind === 'bytes') {
    writePlain(page.vint(0), form);
    return;
  }
  writePlain(page.vint(form.entries.length), form.entries);
  writeInts(page, form.codes, false);
}

function readPlain(page: PageReader, count: number, picks: Picks): BytesVector {
  const offsets = readOffsets(page, picks ? scratchInts(count + 1) : new Int32Array(count + 1));
  const vector = packedBytesVector(page.section(offsets[count]), offsets, null);
  return picks ? take(vector, picks) : vector;
}

export function readText(page: PageReader, count: number, picks: Picks): TextVector {
  const size = page.count(count, 0);
  if (size === 0) return readPlain(page, count, picks);
  const entries = readPlain(page, size, null);
  const codes = readInts(page, count, picks, new Int32Array(picks?.length ?? count));
  return dictionaryVector(entries, checkCodes(codes, size), null);
}

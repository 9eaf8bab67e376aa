/* Strings and bytes: their lengths and then their content, or that for a dictionary and then codes. */
import { take } from '../../vector/take.ts';
import { type BytesVector, dictionaryVector, packedBytesVector, type TextVector } from '../../vector/vector.ts';
import { readContent, writeContent } from './content.ts';
import { checkCodes } from './distinct.ts';
import { readInts, writeCodes } from './ints.ts';
import { readOffsets, writeLengths } from './lengths.ts';
import type { PageReader, PageWriter, Picks } from './page.ts';
import { scratchInts } from './scratch.ts';
import { storedForm } from './text-form.ts';

function writePlain(page: PageWriter, vector: BytesVector): void {
  writeContent(page, vector.data.subarray(0, writeLengths(page, vector)));
}

export function writeText(page: PageWriter, vector: TextVector): void {
  const form = storedForm([vector]);
  if (form.kind === 'bytes') {
    writePlain(page.vint(0), form);
    return;
  }
  writePlain(page.vint(form.entries.length), form.entries);
  writeCodes(page, form.codes, form.entries.length);
}

/** Picks this much rarer than rows are worth finding the sections of. */
const FEW_PICKS = 1 / 64;

function readPlain(page: PageReader, count: number, picks: Picks): BytesVector {
  if (picks && picks.length < FEW_PICKS * count) {
    const needed = picks.reduce((last, pick) => Math.max(last, pick), 0) + 1;
    const offsets = readOffsets(page, scratchInts(needed + 1), count);
    const picked = take(packedBytesVector(new Uint8Array(0), offsets, null), picks);
    return { ...picked, data: readContent(page, offsets[needed], picked) };
  }
  const offsets = readOffsets(page, picks ? scratchInts(count + 1) : new Int32Array(count + 1));
  const vector = packedBytesVector(readContent(page, offsets[count]), offsets, null);
  return picks ? take(vector, picks) : vector;
}

export function readText(page: PageReader, count: number, picks: Picks): TextVector {
  const size = page.count(count, 0);
  if (size === 0) return readPlain(page, count, picks);
  const entries = readPlain(page, size, null);
  const codes = readInts(page, count, picks, new Int32Array(picks?.length ?? count));
  return dictionaryVector(entries, checkCodes(codes, size), null);
}

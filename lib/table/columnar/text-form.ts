/* Chooses between a dictionary and plain text, and puts text in that form with a single pass over its bytes. */
import { checkExtent, joinRanges, OVERRUN } from '../../vector/compact.ts';
import { rowLoop } from '../../vector/generate.ts';
import { plainText, take } from '../../vector/take.ts';
import { totalLength } from '../../vector/total-length.ts';
import { type BytesVector, packedBytesVector, type TextVector } from '../../vector/vector.ts';
import { estimateDistinct, sampleRows } from './distinct.ts';
import { distinctText, rowsIn } from './distinct-text.ts';
import { scratchBytes, scratchInts } from './scratch.ts';

/** The rows, which are in order and count through all the parts. */
function takeAcross(parts: readonly TextVector[], rows: Int32Array): TextVector[] {
  let first = 0;
  let next = 0;
  return parts.map((part) => {
    const own = scratchInts(Math.min(part.length, rows.length));
    let count = 0;
    for (; next < rows.length && rows[next] < first + part.length; next++) own[count++] = rows[next] - first;
    first += part.length;
    return take(part, own.subarray(0, count));
  });
}

/** The share of rows that differ from the row before. A scattered sample alone would miss short runs. */
function changeRate(parts: readonly TextVector[], count: number): number {
  const rows = sampleRows(count - 1, count);
  const nextRows = rows.map((row) => row + 1);
  const { codes } = distinctText([...takeAcross(parts, rows), ...takeAcross(parts, nextRows)]);
  return rows.filter((_, i) => codes[i] !== codes[rows.length + i]).length / rows.length;
}

/** Whether there seem to be at most `share` distinct values for each row. */
export function repeatsEnough(parts: readonly TextVector[], share: number): boolean {
  const count = rowsIn(parts);
  if (count < 2) return false;
  if (rowsIn(parts.map((part) => (part.kind === 'dictionary' ? part.entries : part))) <= count * share) return true;
  const { entries, codes } = distinctText(takeAcross(parts, sampleRows(count)));
  return estimateDistinct(codes, entries.length, count) <= count * share || changeRate(parts, count) <= share;
}

/** Gives a negative number unless each value begins where the one before it ends. */
const findGaps = rowLoop<[Int32Array, Int32Array]>(
  'findGaps',
  'starts, ends',
  'if (starts[i + 1] !== ends[i]) carry = -1;',
);

const addLengths = rowLoop<[Int32Array, Int32Array, number, Int32Array]>(
  'addLengths',
  'starts, ends, base, totals',
  'carry = (carry + ends[i] - starts[i]) | 0; totals[i] = base + carry;',
);

/** The values end to end, in scratch. */
function joinPlain(parts: readonly BytesVector[]): BytesVector {
  const offsets = scratchInts(rowsIn(parts) + 1);
  const size = parts.reduce((sum, part) => sum + totalLength(part), 0);
  checkExtent(size);
  const data = scratchBytes(size + OVERRUN);
  let row = 0;
  offsets[0] = 0;
  for (const part of parts) {
    const { starts, ends, length } = part;
    addLengths(length, starts, ends, offsets[row], offsets.subarray(row + 1));
    if (findGaps(length - 1, starts, ends) < 0) joinRanges(part, data, offsets[row]);
    else data.set(part.data.subarray(starts[0], ends[length - 1]), offsets[row]);
    row += length;
  }
  return packedBytesVector(data.subarray(0, size), offsets, null);
}

/** With more distinct values than this for each row, a dictionary costs more time than it saves. */
const MAX_DISTINCT_SHARE = 0.45;

/** What `storedForm` has made, by an array that stays the same when the vector's nulls are changed. */
const formed = new WeakSet<Int32Array>();
const identityOf = (vector: TextVector): Int32Array => (vector.kind === 'bytes' ? vector.starts : vector.codes);

/**
 * The parts' rows as a page holds them: plain values that fill their data, or codes into entries that
 * are distinct and lie end to end. No part may be empty. The result is scratch, and ignores nulls.
 */
export function storedForm(parts: readonly TextVector[]): TextVector {
  if (parts.length === 1 && formed.has(identityOf(parts[0]))) return parts[0];
  const form = repeatsEnough(parts, MAX_DISTINCT_SHARE) ? distinctText(parts) : joinPlain(parts.map(plainText));
  formed.add(identityOf(form));
  return form;
}

import { rowRange } from '../../vector/arrays.ts';
import type { ScanBatch } from '../../vector/source.ts';
import { takeInts } from '../../vector/take.ts';
import {
  BATCH_ROWS,
  type BytesVector,
  bytesVector,
  type ListVector,
  packedListVector,
  type Vector,
} from '../../vector/vector.ts';
import { SPACE, withNull } from './bytes.ts';
import type { Chunk } from './chunks.ts';
import { NO_DELIMITER, Tokens } from './tokenise.ts';

const MAX_BATCH_FIELDS = 2 ** 22;

/** A batch of a very wide schema has fewer rows, since even a missing field takes room. */
const batchRows = (columns: number): number => Math.min(BATCH_ROWS, Math.ceil(MAX_BATCH_FIELDS / columns));

function textIn(chunk: Chunk, starts: Int32Array, ends: Int32Array, valid: Uint8Array | null): BytesVector {
  const vector = bytesVector(chunk.data, starts, ends, valid);
  vector.origin = chunk.origin;
  return vector;
}

export const widthOf = ({ firstFields }: Tokens, row: number): number => firstFields[row + 1] - firstFields[row];

/** One field of each of the rows. It is null where the row is too short, and where it is empty unless `keepEmpty`. */
export function fieldText(
  chunk: Chunk,
  tokens: Tokens,
  column: number,
  rows: Int32Array,
  keepEmpty = false,
): BytesVector {
  const starts = new Int32Array(rows.length);
  const ends = new Int32Array(rows.length);
  const isFull = findFields(tokens, column, rows, starts, ends);
  return textIn(chunk, starts, ends, isFull ? null : fieldValidity(starts, ends, keepEmpty));
}

/** Gives whether every field has some text. A missing one ends at -1. */
function findFields(tokens: Tokens, column: number, rows: Int32Array, starts: Int32Array, ends: Int32Array): boolean {
  const { rowStarts, firstFields, fieldEnds } = tokens;
  let signs = 0;
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const field = (firstFields[row] + column) | 0;
    let start = 0;
    let end = -1;
    if (field < firstFields[(row + 1) | 0]) {
      start = column === 0 ? rowStarts[row] : (fieldEnds[(field - 1) | 0] + 1) | 0;
      end = fieldEnds[field];
    }
    starts[i] = start;
    ends[i] = end;
    signs |= end - start - 1;
  }
  return signs >= 0;
}

function fieldValidity(starts: Int32Array, ends: Int32Array, keepEmpty: boolean): Uint8Array | null {
  const valid = new Uint8Array(starts.length);
  const least = keepEmpty ? 0 : 1;
  for (let i = 0; i < starts.length; i++) {
    valid[i] = ends[i] - starts[i] >= least ? 1 : 0;
    ends[i] = Math.max(0, ends[i]);
  }
  return valid.includes(0) ? valid : null;
}

/** All the fields of each of the rows, as open records. An empty field is null unless `keepEmpty`. */
export function allFields(chunk: Chunk, tokens: Tokens, rows: Int32Array, keepEmpty = false): ListVector {
  const { rowStarts, firstFields, fieldEnds } = tokens;
  const offsets = new Int32Array(rows.length + 1);
  for (let i = 0; i < rows.length; i++) offsets[i + 1] = offsets[i] + widthOf(tokens, rows[i]);
  const starts = new Int32Array(offsets[rows.length]);
  const ends = new Int32Array(starts.length);
  let valid: Uint8Array | null = null;
  for (let i = 0, item = 0; i < rows.length; i++) {
    let start = rowStarts[rows[i]];
    for (let field = firstFields[rows[i]]; item < offsets[i + 1]; field++, item++) {
      starts[item] = start;
      ends[item] = fieldEnds[field];
      if (start === ends[item] && !keepEmpty) valid = withNull(valid, starts.length, item);
      start = ends[item] + 1;
    }
  }
  return packedListVector(textIn(chunk, starts, ends, valid), offsets, null);
}

export const allRows = (tokens: Tokens): Int32Array => rowRange(0, tokens.rowCount);

/** Each line, without its line end. */
export function linesOf(chunk: Chunk): BytesVector {
  const tokens = new Tokens();
  tokens.scan(chunk.data, NO_DELIMITER, false);
  return fieldText(chunk, tokens, 0, allRows(tokens), true);
}

/** Each value without the spaces and control characters around it. */
export function trimmed(text: BytesVector): BytesVector {
  const [starts, ends] = [text.starts.slice(), text.ends.slice()];
  for (let row = 0; row < starts.length; row++) {
    while (starts[row] < ends[row] && text.data[starts[row]] <= SPACE) starts[row]++;
    while (starts[row] < ends[row] && text.data[ends[row] - 1] <= SPACE) ends[row]--;
  }
  return { ...text, starts, ends };
}

/** Batches of `rows`, whose columns are parsed only when they are asked for, and only for the rows asked for. */
export function* lazyBatches(
  rows: Int32Array,
  columns: number[],
  readColumn: (column: number, rows: Int32Array) => Vector,
): Generator<ScanBatch> {
  const size = batchRows(columns.length);
  for (let start = 0; start < rows.length; start += size) {
    const batch = rows.subarray(start, start + size);
    yield {
      length: batch.length,
      read(positions, chosen) {
        const wanted = chosen ? takeInts(batch, chosen) : batch;
        return positions.map((position) => readColumn(columns[position], wanted));
      },
    };
  }
}

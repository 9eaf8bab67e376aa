import type { Tally } from '../../diagnostics/tally.ts';
import type { DataType } from '../../schema/types.ts';
import { rowLoop } from '../../vector/generate.ts';
import { type BytesVector, isNull } from '../../vector/vector.ts';
import { COMMA, SPACE } from '../text/bytes.ts';
import { type Chunk, type Cut, cutAtLine } from '../text/chunks.ts';
import { excerpt, TextFault } from '../text/fault.ts';
import { allRows, fieldText, widthOf } from '../text/fields.ts';
import { rewriteText } from '../text/rewrite.ts';
import type { TextFile } from '../text/text-file.ts';
import { Tokens } from '../text/tokenise.ts';
import { cutOutsideQuotes, unquoteFields } from './quotes.ts';

export interface CsvFile extends TextFile {
  delimiter: number;
  quotes: boolean;
  /** Whether a space follows each delimiter, as people type them. */
  spaced: boolean;
  /** Where the first row of data starts. */
  dataStart: number;
  /** How many fields a row has. Any more must be empty. */
  width: number;
  /** Where each column of the schema is, or -1. Absent if they are in order. */
  positions?: number[];
}

const POINT = 0x2e;

/** A row with more bytes than this for each field is not searched for being blank. */
const BLANK_FIELD_BYTES = 4;

/** Gives a negative number if some row is short enough to be blank. */
const findShortRow = rowLoop<[Int32Array, Int32Array, number]>(
  'findShortRow',
  'rowStarts, fieldEnds, width',
  `carry |= fieldEnds[Math.imul(i + 1, width) - 1] - rowStarts[i] - ${BLANK_FIELD_BYTES} * width;`,
);

export const cutOf = ({ quotes, delimiter }: CsvFile): Cut => (quotes ? cutOutsideQuotes(delimiter) : cutAtLine);

/** The rows and fields of one file, chunk after chunk. */
export class CsvRows {
  private readonly file: CsvFile;
  private readonly exact: boolean;
  private readonly tokens = new Tokens();
  private chunk!: Chunk;

  /** Rows that are not `exact` were cut from the file at any line end. */
  constructor(file: CsvFile, exact = true) {
    this.file = file;
    this.exact = exact;
  }

  /**
   * The chunk's rows of data. With `emptyRows`, rows of nothing but delimiters are skipped and
   * counted there. A blank line is always skipped, unless it is a null in the only column.
   */
  scan(chunk: Chunk, emptyRows?: Tally): Int32Array {
    const { tokens, file } = this;
    this.chunk = chunk;
    tokens.scan(chunk.data, file.delimiter, file.quotes);
    const [firstByte, { badQuoteAt }] = [file.dataStart - chunk.origin.offset, tokens];
    const isRegular = tokens.width === file.width && firstByte <= 0 && badQuoteAt < 0;
    if (isRegular && findShortRow(tokens.rowCount, tokens.rowStarts, tokens.fieldEnds, file.width) >= 0)
      return allRows(tokens);
    const rows = new Int32Array(tokens.rowCount);
    let count = 0;
    for (let row = 0; row < tokens.rowCount; row++) {
      const start = tokens.rowStarts[row];
      const end = tokens.fieldEnds[tokens.firstFields[row + 1] - 1];
      if (badQuoteAt >= start && badQuoteAt < end) throw this.badQuote(badQuoteAt);
      if (start < firstByte) continue;
      const width = widthOf(tokens, row);
      if (
        file.width > 1 &&
        end - start < BLANK_FIELD_BYTES * width &&
        this.isEmpty(start, end) &&
        (width === 1 || emptyRows)
      ) {
        if (width > 1 && emptyRows) emptyRows.count++;
        continue;
      }
      if (width !== file.width && !this.isPadded(row, start, end)) continue;
      rows[count++] = row;
    }
    return rows.subarray(0, count);
  }

  private isEmpty(start: number, end: number): boolean {
    for (let at = start; at < end; at++) {
      const byte = this.chunk.data[at];
      if (byte !== this.file.delimiter && byte > SPACE) return false;
    }
    return true;
  }

  /** For a row of the wrong width: true if its extra fields are empty, false if it is blank, else a fault. */
  private isPadded(row: number, start: number, end: number): boolean {
    const { tokens, file, chunk } = this;
    const width = widthOf(tokens, row);
    if (width > file.width && this.isEmpty(tokens.fieldEnds[tokens.firstFields[row] + file.width - 1], end))
      return true;
    if (this.isEmpty(start, end)) return false;
    const message = `expected ${file.width} field${file.width === 1 ? '' : 's'} but found ${width}: ${excerpt(chunk.data, start, end)}`;
    const help =
      width > file.width
        ? 'put double quotes around a value that holds the delimiter, or name another with --delimiter'
        : 'check whether the row is cut short or is a note, or name another delimiter with --delimiter';
    throw new TextFault(chunk.origin.offset + start, 'csv.width', message, help);
  }

  private badQuote(at: number): TextFault {
    const { data, origin } = this.chunk;
    const message = `the quote that opens here is not closed at the end of a field: ${excerpt(data, at, data.length)}`;
    const help = 'write a quote inside quotes as "", or pass --no-quotes if quotes mean nothing in this file';
    return new TextFault(origin.offset + at, this.exact ? 'csv.quote' : 'csv.split', message, help);
  }

  /** A column's fields as they are written. */
  written(column: number, rows: Int32Array, becomes?: DataType): BytesVector {
    const position = this.file.positions ? this.file.positions[column] : column;
    const field = position < 0 ? this.chunk.data.length + 1 : position;
    const text = fieldText(this.chunk, this.tokens, field, rows, false, becomes);
    if (!this.file.spaced || position === 0) return text;
    const starts = text.starts.map((start, row) =>
      start < text.ends[row] && text.data[start] === SPACE ? start + 1 : start,
    );
    return {
      ...text,
      starts,
      valid: Uint8Array.from(starts, (start, row) => (isNull(text, row) || start === text.ends[row] ? 0 : 1)),
    };
  }

  unquoted(written: BytesVector): BytesVector {
    const { hasQuotes, hasInnerQuotes } = this.tokens;
    return unquoteFields(written, { hasQuotes: hasQuotes || (this.file.spaced && hasInnerQuotes), hasInnerQuotes });
  }
}

/** Swaps commas and points, so that `1,5` is a number and `1.500` is not mistaken for one. */
export function withDecimalPoints(text: BytesVector): BytesVector {
  const { data, starts, ends } = text;
  return rewriteText(text, 1, (row, out, from) => {
    let at = from;
    for (let i = starts[row]; i < ends[row]; i++)
      out[at++] = data[i] === COMMA ? POINT : data[i] === POINT ? COMMA : data[i];
    return at;
  });
}

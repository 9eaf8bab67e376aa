import { type Diagnostic, warning } from '../../diagnostics/diagnostic.ts';
import { UsageError } from '../../diagnostics/errors.ts';
import type { FileSystem } from '../../fs/file-system.ts';
import { rowRange } from '../../vector/arrays.ts';
import type { BytesVector } from '../../vector/vector.ts';
import { COMMA, SEMICOLON, TAB } from '../text/bytes.ts';
import type { Chunk } from '../text/chunks.ts';
import { allFields } from '../text/fields.ts';
import { readHead } from '../text/open-text.ts';
import { textAt } from '../text/read-simple.ts';
import type { TextFile } from '../text/text-file.ts';
import { Tokens } from '../text/tokenise.ts';
import { unquoteFields } from './quotes.ts';

/** One of a file's first rows. */
export interface HeadRow {
  cells: string[];
  /** Where it starts, and where the next row does. */
  start: number;
  end: number;
}

export interface Head {
  delimiter: number;
  /** From the header or the first row of data on, without blank rows. */
  rows: HeadRow[];
  /** Where that row starts, or 0 if only blank rows are above it. */
  start: number;
  warnings: Diagnostic[];
}

const DELIMITERS = [COMMA, SEMICOLON, TAB, 0x7c];
const MAX_ROWS = 100;
const MAX_TITLES = 20;
const MAX_HEAD_BYTES = 2 ** 24;

export function delimiterOf(option: string): number {
  const text = /^(\\t|tab)$/i.test(option) ? '\t' : option;
  if (/^[^"\r\n\u0080-\uffff]$/.test(text)) return text.charCodeAt(0);
  throw new UsageError('csv.delimiter', `the delimiter must be one ASCII character, not "${option}"`, {
    help: 'write a tab as \\t; a double quote or a line break cannot be one',
  });
}

export const isNumeric = (cell: string): boolean => /^[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?$/.test(cell.trim());

const filled = ({ cells }: HeadRow): number => cells.filter((cell) => cell.trim() !== '').length;

function rowsOf(head: Chunk & { isWhole: boolean }, delimiter: number, quotes: boolean): HeadRow[] {
  const tokens = new Tokens();
  tokens.scan(head.data, delimiter, quotes);
  const count = Math.min(MAX_ROWS, Math.max(0, tokens.rowCount - (head.isWhole ? 0 : 1)));
  const { starts, ends, items } = allFields(head, tokens, rowRange(0, count), true);
  const text = unquoteFields(items as BytesVector, tokens);
  const startOf = (row: number): number =>
    head.origin.offset + (row < tokens.rowCount ? tokens.rowStarts[row] : head.data.length);
  return Array.from(starts, (first, row) => ({
    cells: Array.from(rowRange(first, ends[row]), (item) => textAt(text, item)),
    start: startOf(row),
    end: startOf(row + 1),
  })).filter((row) => filled(row) > 0);
}

/** The commonest number of cells, and how many rows have it. */
function usualWidth(rows: HeadRow[]): { width: number; count: number } {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [width, count] = [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [0, 0];
  return { width, count };
}

/** How many rows stand above the header: sparse rows of words, followed by a full one. */
function countTitles(rows: HeadRow[]): number {
  const { width } = usualWidth(rows);
  const isTitle = (row: HeadRow): boolean => {
    const [first] = row.cells;
    if (row.cells.length !== width && first.startsWith('#')) return true;
    return first !== '' && !isNumeric(first) && filled(row) <= (row.cells.length < width ? width / 2 : 1);
  };
  const count = width > 1 ? rows.findIndex((row) => !isTitle(row)) : 0;
  if (count <= 0 || count > MAX_TITLES || rows[count].cells.some(isNumeric)) return 0;
  // A full-width row of one word may as well be a header or data, unless numbers further down show the next to be the header.
  const isSetOff = rows[count].start > rows[count - 1].end || rows[0].cells.length !== width;
  return isSetOff || filled(rows[count]) > 2 || rows.some(({ cells }) => cells.some(isNumeric)) ? count : 0;
}

/** How well a delimiter explains the rows; 0 if it does not. */
function score(rows: HeadRow[], isUsual: boolean): number {
  const body = rows.slice(countTitles(rows));
  const { width, count } = usualWidth(body);
  const first = body[0]?.cells.length ?? 0;
  if (isUsual) return first > 1 ? Math.max(1, width > 1 ? count : 0) : 0;
  // One name above rows of words is a file of one column, whatever the words hold.
  const isOneColumn =
    rows[0]?.cells.length === 1 && /^\w+$/.test(rows[0].cells[0]) && !body.some(({ cells }) => cells.some(isNumeric));
  return first > 1 && width > 1 && !isOneColumn && count >= body.length * 0.6 ? count : 0;
}

function findDelimiter(read: (delimiter: number) => HeadRow[], usual: number): number {
  const scores = DELIMITERS.map((delimiter) => score(read(delimiter), delimiter === usual));
  const best = Math.max(...scores);
  if (best === 0 || (usual === TAB && scores[DELIMITERS.indexOf(TAB)] > 0)) return usual;
  // Semicolons win a tie if all the commas are decimal commas.
  const hasOnlyDecimalCommas = (): boolean =>
    read(SEMICOLON).every(({ cells }) => cells.every((cell) => !cell.includes(',') || isNumeric(cell)));
  return scores[1] === best && hasOnlyDecimalCommas() ? SEMICOLON : DELIMITERS[scores.indexOf(best)];
}

/** A file's delimiter, unless it is `given`, and its first rows. */
export async function readLayout(
  fs: FileSystem,
  file: TextFile,
  usual: number,
  given: number | undefined,
  quotes: boolean,
): Promise<Head> {
  let head = await readHead(fs, file);
  while (!head.isWhole && head.data.length < MAX_HEAD_BYTES && rowsOf(head, given ?? usual, quotes).length < 3) {
    head = await readHead(fs, file, head.data.length * 4);
  }
  // Excel's own way to name the delimiter.
  const named = /^"?sep=([^\r\n"])"?[\r\n]/i.exec(String.fromCharCode(...head.data.subarray(0, 8)))?.[1].charCodeAt(0);
  const delimiter = given ?? named ?? findDelimiter((candidate) => rowsOf(head, candidate, quotes), usual);
  const all = rowsOf(head, delimiter, quotes);
  const below = all.slice(named === undefined ? 0 : 1);
  const titles = countTitles(below);
  const rows = below.slice(titles);
  const message = `${file.path}: skipped ${titles === 1 ? 'a title' : `${titles} title rows`} above the header: ${below[0]?.cells[0]}`;
  return {
    delimiter,
    rows,
    start: rows.length < all.length ? (rows[0]?.start ?? all[0].end) : 0,
    warnings: titles > 0 ? [warning('csv.title', message)] : [],
  };
}

import { compareBytes } from '../../vector/arrays.ts';
import { encodeText } from '../../vector/utf8.ts';
import { type BytesVector, isNull } from '../../vector/vector.ts';
import { CR, LF } from '../text/bytes.ts';
import { Ranges } from '../text/ranges.ts';
import { rewriteText } from '../text/rewrite.ts';
import { type Dialect, NO_ESCAPE } from './dialect.ts';

const [LETTER_N, LETTER_R] = [0x6e, 0x72];

/** Where the next separator that is not escaped is, or `end`. */
function findSeparator(data: Uint8Array, start: number, end: number, separator: number, escapeByte: number): number {
  for (let at = start; at < end; at++) {
    if (data[at] === separator) return at;
    if (data[at] === escapeByte) at++;
  }
  return end;
}

/** Calls `visit` for each row that is spelt as null. */
export function forEachNullText(text: BytesVector, { nullText }: Dialect, visit: (row: number) => void): void {
  const { data, starts, ends } = text;
  const mark = encodeText(nullText);
  for (let row = 0; row < starts.length; row++) {
    if (ends[row] - starts[row] !== mark.length || isNull(text, row)) continue;
    if (compareBytes(data, starts[row], ends[row], mark, 0, mark.length) === 0) visit(row);
  }
}

export function markNulls(text: BytesVector, dialect: Dialect): BytesVector {
  let valid: Uint8Array | undefined;
  forEachNullText(text, dialect, (row) => {
    valid ??= text.valid?.slice() ?? new Uint8Array(text.length).fill(1);
    valid[row] = 0;
  });
  return valid ? { ...text, valid } : text;
}

/** The first `count` fields of each value. Missing ones are null, and any more are ignored. */
export function splitFields(text: BytesVector, count: number, level: number, dialect: Dialect): BytesVector[] {
  const { data, starts, ends, length } = text;
  const fields = Array.from({ length: count }, () => new Ranges(length));
  for (let row = 0; row < length; row++) {
    let at = isNull(text, row) ? ends[row] + 1 : starts[row];
    for (let i = 0; i < count; i++) {
      if (at > ends[row]) fields[i].addNull();
      else {
        const end = findSeparator(data, at, ends[row], dialect.separators[level], dialect.escape);
        fields[i].add(at, end);
        at = end + 1;
      }
    }
  }
  return fields.map((field) => field.within(text));
}

/** Empty text is a list with no items. */
export function splitItems(text: BytesVector, level: number, dialect: Dialect): { lists: Ranges; items: BytesVector } {
  const { data, starts, ends, length } = text;
  const [lists, items] = [new Ranges(length), new Ranges(length)];
  for (let row = 0; row < length; row++) {
    const first = items.length;
    const hasItems = !isNull(text, row) && starts[row] < ends[row];
    for (let at = starts[row]; hasItems && at <= ends[row]; ) {
      const end = findSeparator(data, at, ends[row], dialect.separators[level], dialect.escape);
      items.add(at, end);
      at = end + 1;
    }
    if (isNull(text, row)) lists.addNull();
    else lists.add(first, items.length);
  }
  return { lists, items: items.within(text) };
}

export function undoEscapes(text: BytesVector, dialect: Dialect): BytesVector {
  if (dialect.escape === NO_ESCAPE) return text;
  const { data, starts, ends } = text;
  return rewriteText(text, 1, (row, out, start) => {
    let to = start;
    for (let at = starts[row]; at < ends[row]; at++) {
      const isEscaped = data[at] === dialect.escape && at + 1 < ends[row];
      const byte = data[isEscaped ? ++at : at];
      const mayBreak = isEscaped && dialect.escapesLineBreaks;
      out[to++] = mayBreak && byte === LETTER_N ? LF : mayBreak && byte === LETTER_R ? CR : byte;
    }
    return to;
  });
}

export function addEscapes(text: BytesVector, dialect: Dialect, needsEscape: Uint8Array): BytesVector {
  const { data, starts, ends } = text;
  return rewriteText(text, 2, (row, out, start) => {
    let to = start;
    for (let at = starts[row]; at < ends[row]; at++) {
      const byte = data[at];
      if (needsEscape[byte]) out[to++] = dialect.escape;
      out[to++] = byte === LF ? LETTER_N : byte === CR ? LETTER_R : byte;
    }
    return to;
  });
}

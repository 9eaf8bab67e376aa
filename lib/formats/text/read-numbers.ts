import { viewOf } from '../../vector/arrays.ts';
import type { Long } from '../../vector/value.ts';
import { type BytesVector, fixedVector, type Vector } from '../../vector/vector.ts';
import { withNull } from './bytes.ts';
import { POWERS_OF_TEN, readLongDecimal } from './long-decimal.ts';

/*
 * Tight loops read the plain spellings, which mean the same in every format. Each leaves the rest,
 * nulls included, in a list of rows for the format's own rules.
 */

export type NumberKind = 'int' | 'long' | 'float' | 'double';

/** The value of a row that is not null and not plainly spelt, or null if it has none. */
export type ReadOdd = (row: number) => Long | null;

const MINUS = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;

/** The number that four ASCII digits spell, or -1 if they are not all digits. */
function fourDigits(word: number): number {
  const digits = (word - 0x3030_3030) | 0;
  if (((digits | (word + 0x4646_4646)) & 0x8080_8080) !== 0) return -1;
  const pairs = (Math.imul(digits, 10) + (digits >> 8)) & 0x00ff_00ff;
  return Math.imul(pairs, 0x0064_0001) >> 16;
}

/** The number that up to nine digits spell, or -1. */
export function shortDigits(view: DataView, start: number, end: number): number {
  let value = 0;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const four = fourDigits(view.getInt32(at, true));
    if (four < 0) return -1;
    value = (Math.imul(value, 10_000) + four) | 0;
  }
  for (; at < end; at++) {
    const digit = view.getUint8(at) - ZERO;
    if (digit >>> 0 > 9) return -1;
    value = (Math.imul(value, 10) + digit) | 0;
  }
  return value;
}

/** Where the digits begin, or `end` if there are none or the first is a needless zero. */
function digitsStart(view: DataView, start: number, end: number): number {
  if (start === end) return end;
  const first = view.getUint8(start);
  if (first > ZERO || (first === ZERO && start + 1 === end)) return start;
  return first === MINUS && start + 1 < end && view.getUint8(start + 1) > ZERO ? start + 1 : end;
}

function readInts({ data, starts, ends, valid }: BytesVector, values: Int32Array, odd: Int32Array): number {
  const view = viewOf(data);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    const end = ends[row];
    const at = digitsStart(view, starts[row], end);
    const size = end - at;
    let value = size > 0 && size <= 10 ? shortDigits(view, size === 10 ? at + 1 : at, end) : -1;
    if (size === 10 && value >= 0) {
      const billions = view.getUint8(at) - ZERO;
      // An overflow turns the sum negative.
      value = billions <= 2 ? (value + Math.imul(billions, 1_000_000_000)) | 0 : -1;
    }
    if (value < 0 || (valid !== null && valid[row] === 0)) odd[count++] = row;
    else values[row] = at === starts[row] ? value : -value;
  }
  return count;
}

function readLongs({ data, starts, ends, valid }: BytesVector, values: Float64Array, odd: Int32Array): number {
  const view = viewOf(data);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    const end = ends[row];
    const at = digitsStart(view, starts[row], end);
    const middle = Math.max(at, end - 8);
    const high = at < end && end - at <= 16 ? shortDigits(view, at, middle) : -1;
    const low = shortDigits(view, middle, end);
    const value = high * 1e8 + low;
    if ((high | low) < 0 || value > Number.MAX_SAFE_INTEGER || (valid !== null && valid[row] === 0)) odd[count++] = row;
    else values[row] = at === starts[row] ? value : -value;
  }
  return count;
}

/** Up to 15 digits and their power of ten are both exact doubles, so one division rounds correctly. */
function readDoubles({ data, starts, ends, valid }: BytesVector, values: Float64Array, odd: Int32Array): number {
  const view = viewOf(data);
  let count = 0;
  for (let row = 0; row < values.length; row++) {
    const end = ends[row];
    const negative = starts[row] < end && view.getUint8(starts[row]) === MINUS;
    const first = negative ? starts[row] + 1 : starts[row];
    let point = end;
    let digits = 0;
    let at = first;
    for (; at < end; at++) {
      const byte = view.getUint8(at);
      if ((byte - ZERO) >>> 0 <= 9) digits = digits * 10 + (byte - ZERO);
      else if (byte === POINT && point === end) point = at;
      else break;
    }
    const isPadded = point > first + 1 && view.getUint8(first) === ZERO;
    const isPlain =
      at === end && point > first && point !== end - 1 && !isPadded && (valid === null || valid[row] !== 0);
    if (isPlain && end - first <= (point < end ? 16 : 15)) {
      values[row] = (negative ? -digits : digits) / POWERS_OF_TEN[point < end ? end - point - 1 : 0];
    } else if (!isPlain || point === end || !readLongDecimal(view, first, point, end, values, row)) odd[count++] = row;
    else if (negative) values[row] = -values[row];
  }
  return count;
}

let oddRows = new Int32Array(0);

export function readNumbers(text: BytesVector, kind: NumberKind, readOdd: ReadOdd): Vector {
  if (oddRows.length < text.length) oddRows = new Int32Array(text.length);
  const values = kind === 'int' ? new Int32Array(text.length) : new Float64Array(text.length);
  const count =
    values instanceof Int32Array
      ? readInts(text, values, oddRows)
      : (kind === 'long' ? readLongs : readDoubles)(text, values, oddRows);
  let valid: Uint8Array | null = null;
  let wide: BigInt64Array | undefined;
  for (let i = 0; i < count; i++) {
    const row = oddRows[i];
    const value = text.valid !== null && text.valid[row] === 0 ? null : readOdd(row);
    if (typeof value === 'number') values[row] = value;
    else if (value === null) valid = withNull(valid, text.length, row);
    else {
      wide ??= new BigInt64Array(text.length);
      wide[row] = value;
    }
  }
  if (values instanceof Int32Array) return fixedVector('int', values, valid);
  if (kind === 'float') return fixedVector('float', new Float32Array(values), valid);
  if (kind === 'double') return fixedVector('double', values, valid);
  if (!wide) return fixedVector('long', values, valid);
  for (let row = 0; row < wide.length; row++) if (values[row] !== 0) wide[row] = BigInt(values[row]);
  return fixedVector('wideLong', wide, valid);
}

import { viewOf } from '../../vector/arrays.ts';
import { type BytesVector, isNull } from '../../vector/vector.ts';
import { COMMA, QUOTE } from '../text/bytes.ts';
import { Ranges } from '../text/ranges.ts';
import {
  BROKEN,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  isNullAt,
  OPEN_ARRAY,
  OPEN_OBJECT,
  peek,
  skipSpace,
  skipString,
  skipValue,
} from './scan.ts';

/** One level of a column of objects or arrays. Keys and values are still JSON text, and JSON's null is null. */
export interface Members {
  /** Each row's range of members; null if the row is not of this kind. */
  lists: Ranges;
  /** With their quotes. Empty for arrays. */
  keys: BytesVector;
  values: BytesVector;
}

export interface SplitFaults {
  /** The row is some other kind of value. */
  otherKind(text: BytesVector, row: number): void;
  /** The row is not JSON from `at` on. If this returns, the members before that place are kept. */
  broken(text: BytesVector, row: number, at: number): void;
}

/** Adds the members of the object or array at `start`. Gives -1 if it fills the range, else where it goes wrong. */
function addMembers(view: DataView, start: number, end: number, keys: Ranges | null, values: Ranges): number {
  const close = keys ? CLOSE_OBJECT : CLOSE_ARRAY;
  let at = skipSpace(view, start + 1, end);
  if (peek(view, at, end) !== close) {
    for (;;) {
      const keyStart = at;
      let keyEnd = at;
      if (keys) {
        keyEnd = peek(view, at, end) === QUOTE ? skipString(view, at, end) : BROKEN;
        if (keyEnd === BROKEN) return at;
        at = skipSpace(view, keyEnd, end);
        if (peek(view, at, end) !== COLON) return at;
        at = skipSpace(view, at + 1, end);
      }
      const valueEnd = skipValue(view, at, end);
      if (valueEnd === BROKEN) return at;
      keys?.add(keyStart, keyEnd);
      if (isNullAt(view, at, valueEnd)) values.addNull();
      else values.add(at, valueEnd);
      at = skipSpace(view, valueEnd, end);
      if (peek(view, at, end) !== COMMA) break;
      at = skipSpace(view, at + 1, end);
    }
  }
  if (peek(view, at, end) !== close) return at;
  at = skipSpace(view, at + 1, end);
  return at === end ? -1 : at;
}

/** `perRow` is about how many members a row has. */
export function splitMembers(text: BytesVector, kind: 'object' | 'array', faults: SplitFaults, perRow = 2): Members {
  const view = viewOf(text.data);
  const capacity = Math.min(text.length * perRow, text.data.length >> 2);
  const [lists, values] = [new Ranges(text.length), new Ranges(capacity)];
  const keys = kind === 'object' ? new Ranges(capacity) : null;
  const open = keys ? OPEN_OBJECT : OPEN_ARRAY;
  for (let row = 0; row < text.length; row++) {
    if (isNull(text, row) || peek(view, text.starts[row], text.ends[row]) !== open) {
      if (!isNull(text, row)) faults.otherKind(text, row);
      lists.addNull();
      continue;
    }
    const first = values.length;
    const fault = addMembers(view, text.starts[row], text.ends[row], keys, values);
    if (fault >= 0) faults.broken(text, row, fault);
    lists.add(first, values.length);
  }
  return { lists, keys: (keys ?? new Ranges(0)).within(text), values: values.within(text) };
}

import { viewOf } from '../../vector/arrays.ts';
import { textAt } from '../text/read-simple.ts';
import type { Members } from './split.ts';

function sameBytes(view: DataView, a: number, b: number, length: number): boolean {
  if (length < 4) return view.getUint16(a) === view.getUint16(b) && view.getUint8(a + length - 1) === view.getUint8(b + length - 1);
  for (let i = 0; i < length - 4; i += 4) if (view.getInt32(a + i, true) !== view.getInt32(b + i, true)) return false;
  return view.getInt32(a + length - 4, true) === view.getInt32(b + length - 4, true);
}

/** The distinct keys of some objects, and for each member which of them it has. */
export interface KeyCodes {
  /** For each distinct key, a member that has it. */
  firsts: number[];
  codes: Int32Array;
}

/** Objects nearly always repeat their keys in order, so each key is first compared with the one expected next. */
export function codeKeys({ keys }: Members): KeyCodes {
  const { starts, ends, length } = keys;
  const view = viewOf(keys.data);
  const codes = new Int32Array(length);
  const known = new Map<string, number>();
  const firsts: number[] = [];
  const successors: number[] = [];
  let previous = -1;
  for (let member = 0; member < length; member++) {
    const size = ends[member] - starts[member];
    let code = previous < 0 ? -1 : successors[previous];
    const expected = code < 0 ? 0 : firsts[code];
    if (code < 0 || ends[expected] - starts[expected] !== size || !sameBytes(view, starts[expected], starts[member], size)) {
      const text = textAt(keys, member);
      code = known.get(text) ?? firsts.length;
      if (code === firsts.length) {
        known.set(text, code);
        firsts.push(member);
        successors.push(-1);
      }
      if (previous >= 0) successors[previous] = code;
    }
    codes[member] = code;
    previous = code;
  }
  return { firsts, codes };
}

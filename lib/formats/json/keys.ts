import { viewOf } from '../../vector/arrays.ts';
import { textAt } from '../text/read-simple.ts';
import { sameBytes } from './scan.ts';
import type { Members } from './split.ts';

/** The distinct keys of some objects, and for each member which of them it has. */
interface KeyCodes {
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
    if (
      code < 0 ||
      ends[expected] - starts[expected] !== size ||
      !sameBytes(view, starts[expected], starts[member], size)
    ) {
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

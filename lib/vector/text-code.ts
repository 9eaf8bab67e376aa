/* Generated code that reads a text vector and copies its values, for writers that lay out whole rows. */
import { copyBytes, viewOf } from './arrays.ts';
import type { TextVector } from './vector.ts';

/** What the code needs in scope. */
export const TEXT_BINDINGS = { copyBytes, viewOf };

/** Declarations for reading the vector that the variable `name` holds. */
export function textSetUp(name: string, kind: TextVector['kind']): string {
  const text = kind === 'bytes' ? name : `${name}.entries`;
  return `const ${name}Codes = ${name}.codes, ${name}Starts = ${text}.starts, ${name}Ends = ${text}.ends,
    ${name}View = viewOf(${text}.data), ${name}LastStride = ${text}.data.length - 16;`;
}

/** Declares `${name}Start` and `${name}End` for the current `row`. */
export function textRange(name: string, kind: TextVector['kind']): string {
  const entry = kind === 'bytes' ? 'row' : `${name}Codes[row]`;
  return `const ${name}Start = ${name}Starts[${entry}], ${name}End = ${name}Ends[${entry}];`;
}

/** Copies that range to `view` at `at`, and moves `at` past it. Like `joinRanges`, it may write `OVERRUN` bytes too many. */
export function textCopy(name: string): string {
  const word = (offset: number): string =>
    `view.setInt32((to + ${offset}) | 0, ${name}View.getInt32((from + ${offset}) | 0, true), true);`;
  return `{
    let from = ${name}Start, to = at;
    const length = (${name}End - from) | 0;
    if (${name}End > ${name}LastStride || length > 256) copyBytes(${name}View, from, ${name}End, view, at);
    else {
      ${word(0)} ${word(4)}
      for (; from < ${name}End - 8; from = (from + 16) | 0, to = (to + 16) | 0) {
        ${word(8)} ${word(12)} ${word(16)} ${word(20)}
      }
    }
    at = (at + length) | 0;
  }`;
}

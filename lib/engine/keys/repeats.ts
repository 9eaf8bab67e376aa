import { generated, repeated } from '../../vector/generate.ts';
import type { DictionaryVector, Vector } from '../../vector/vector.ts';

/** Row i has the same key as row `firsts[picks[i]]`, so only those rows need looking up. They ascend. */
export interface Repeats {
  firsts: Int32Array;
  picks: Int32Array;
}

/** Fewer rows are looked up sooner than they are searched for repeats. */
const MIN_ROWS = 256;

/** Finds the repeats that show without hashing: equal dictionary codes, or runs of one number. */
export function findRepeats(columns: Vector[], length: number): Repeats | undefined {
  if (length < MIN_ROWS) return undefined;
  if (columns.every((column) => column.kind === 'dictionary')) return repeatedCodes(columns, length);
  const [column] = columns;
  if (columns.length > 1 || column.valid || (column.kind !== 'long' && column.kind !== 'int')) return undefined;
  return hasRuns(column.values)
    ? runs(column.kind === 'long' ? column.values : new Float64Array(column.values))
    : undefined;
}

type NumberCodes = (columns: DictionaryVector[], seen: Int32Array, firsts: Int32Array, picks: Int32Array) => number;

function repeatedCodes(columns: DictionaryVector[], length: number): Repeats | undefined {
  const combinations = columns.reduce((product, { entries }) => product * (entries.length + 1), 1);
  if (combinations > length) return undefined;
  const code = (i: number): string =>
    columns[i].valid ? `((codes${i}[row] + 1) & -valid${i}[row])` : `codes${i}[row]`;
  const source = `return function numberCodes(columns, seen, firsts, picks) {
    ${repeated(columns.length, (i) => `const codes${i} = columns[${i}].codes, valid${i} = columns[${i}].valid, size${i} = (columns[${i}].entries.length + 1) | 0;`)}
    let count = 0;
    for (let row = 0; row < picks.length; row++) {
      let code = ${code(0)};
      ${repeated(columns.length - 1, (i) => `code = (Math.imul(code, size${i + 1}) + ${code(i + 1)}) | 0;`)}
      let pick = seen[code];
      if (pick === 0) { firsts[count] = row; seen[code] = pick = ++count; }
      picks[row] = pick - 1;
    }
    return count;
  }`;
  const [firsts, picks] = [new Int32Array(combinations), new Int32Array(length)];
  const count = generated<NumberCodes>(source)(columns, new Int32Array(combinations), firsts, picks);
  return { firsts: firsts.subarray(0, count), picks };
}

function hasRuns(values: Int32Array | Float64Array): boolean {
  const step = Math.floor(values.length / 32);
  let repeats = 0;
  for (let i = 0; i < 32; i++) if (values[i * step] === values[i * step + 1]) repeats++;
  return repeats >= 20;
}

function runs(values: Float64Array): Repeats {
  const [firsts, picks] = [new Int32Array(values.length + 1), new Int32Array(values.length)];
  let last = 0;
  // Without a branch, which the ends of short runs would keep mispredicting.
  for (let row = 1; row < values.length; row++) {
    firsts[last + 1] = row;
    last += +(values[row] !== values[row - 1]);
    picks[row] = last;
  }
  return { firsts: firsts.subarray(0, last + 1), picks };
}

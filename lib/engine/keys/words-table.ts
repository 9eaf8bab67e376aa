import { repeated } from '../../vector/generate.ts';
import { remembering } from '../../vector/remembering.ts';
import { HashIndex, type KeyCode } from './hash-index.ts';

/** Code for a hash of the words `w0`, `w1` and so on, to which a word of zero adds nothing. */
export function wordsHash(width: number): string {
  const term = (k: number): string => `scramble(w${k}, ${Math.imul(2 * k + 1, 0x85ebca6b) ^ 0x3c6ef372})`;
  return `(${repeated(width, term, ' + ')}) | 0`;
}

export function scramble(word: number, factor: number): number {
  const product = Math.imul(word ^ (word >>> 16), factor);
  return product ^ (product >>> 13);
}

export const wordsMatch = (width: number): string =>
  `(${repeated(width, (k) => `(keys[id * ${width} + ${k}] ^ w${k})`, ' | ')}) === 0`;

export const storeWords = (width: number): string => repeated(width, (k) => `keys[id * ${width} + ${k}] = w${k};`);

const keyCode = remembering(
  (width: number): KeyCode => ({
    parameters: repeated(width, (k) => `words${k}`, ', '),
    bindings: { scramble },
    load: `const ${repeated(width, (k) => `w${k} = words${k}[i]`, ', ')}, rough = ${wordsHash(width)};`,
    matches: wordsMatch(width),
    store: storeWords(width),
  }),
);

/** Numbers distinct keys of 32-bit words, from 0. Keys may get wider; missing words count as zero. */
export class WordsTable {
  readonly index: HashIndex;
  private width = 0;

  constructor(expectedRows: number) {
    this.index = new HashIndex(expectedRows);
  }

  idsOf(words: Int32Array[], firstRows: Int32Array | undefined): Int32Array {
    const [{ length }, width] = [words[0], Math.max(words.length, this.width)];
    this.width = width;
    this.index.reserve(firstRows ? length : 0, width);
    const columns = Array.from({ length: width }, (_, k) => words[k] ?? new Int32Array(length));
    return this.index.lookUp(length, keyCode(width), columns, firstRows);
  }
}

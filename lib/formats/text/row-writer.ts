import { copyBytes, viewOf } from '../../vector/arrays.ts';
import { encodeText } from '../../vector/utf8.ts';
import type { Cell } from './join.ts';
import { writeDouble, writeFloat, writeInt, writeLong } from './write-numbers.ts';

export interface RowWriter {
  /** Writes every row end to end, and notes in `offsets` where each ends. */
  write(view: DataView, offsets: Int32Array, cells: Cell[]): void;
  /** The bytes of literals in one row. */
  literalBytes: number;
}

const RUNTIME = { copyBytes, viewOf, writeDouble, writeFloat, writeInt, writeLong };
const NUMBER_WRITERS = { int: 'writeInt', long: 'writeLong', float: 'writeFloat', double: 'writeDouble' };
const MAX_CACHED = 512;

const cache = new Map<string, RowWriter>();

/** The literal for one byte. Past ASCII that is no UTF-8, so a lone surrogate stands for it. */
export const byteLiteral = (byte: number): string => String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte);

const literalBytes = (text: string): Uint8Array =>
  /^[\udc80-\udcff]$/.test(text) ? Uint8Array.of(text.charCodeAt(0) & 0xff) : encodeText(text);

/** Literal text reaches the source only as numbers, four bytes to each. */
function literalCode(text: string): string {
  const bytes = literalBytes(text);
  if (bytes.length === 0) return '';
  const padded = new Uint8Array((bytes.length + 3) & ~3);
  padded.set(bytes);
  const stores = Array.from(new Int32Array(padded.buffer), (word, i) => `view.setInt32(at + ${4 * i}, ${word}, true);`);
  return `${stores.join(' ')} at += ${bytes.length};`;
}

function setUpCode({ vector }: Cell, i: number): string {
  const head = `const vector${i} = cells[${i}].vector, valid${i} = vector${i}.valid`;
  if (vector.kind !== 'bytes' && vector.kind !== 'dictionary') return `${head}, values${i} = vector${i}.values;`;
  const text = vector.kind === 'bytes' ? `vector${i}` : `vector${i}.entries`;
  const codes = vector.kind === 'bytes' ? '' : `, codes${i} = vector${i}.codes`;
  return `${head}${codes}, data${i} = viewOf(${text}.data), starts${i} = ${text}.starts, ends${i} = ${text}.ends;`;
}

function valueCode({ vector }: Cell, i: number): string {
  if (vector.kind !== 'bytes' && vector.kind !== 'dictionary') {
    return `at = ${NUMBER_WRITERS[vector.kind]}(view, at, values${i}, row);`;
  }
  const entry = vector.kind === 'bytes' ? 'row' : `codes${i}[row]`;
  return `start = starts${i}[${entry}]; end = ends${i}[${entry}]; copyBytes(data${i}, start, end, view, at); at += end - start;`;
}

function cellCode(cell: Cell, i: number, nullText: string): string {
  const quote = cell.quoted ? literalCode('"') : '';
  const present = `${quote} ${valueCode(cell, i)} ${quote}`;
  return cell.vector.valid ? `if (valid${i}[row] !== 0) { ${present} } else { ${literalCode(nullText)} }` : present;
}

function compile(cells: Cell[], literals: string[], nullText: string): RowWriter {
  const source = `return function writeRows(view, offsets, cells) {
    ${cells.map(setUpCode).join('\n    ')}
    let at = 0, start = 0, end = 0;
    for (let row = 0, length = offsets.length - 1; row < length; row++) {
      ${cells.map((cell, i) => `${literalCode(literals[i])}\n      ${cellCode(cell, i, nullText)}`).join('\n      ')}
      ${literalCode(literals[cells.length])}
      offsets[row + 1] = at;
    }
  }`;
  const make = new Function('runtime', `const { ${Object.keys(RUNTIME).join(', ')} } = runtime; ${source}`);
  return { write: make(RUNTIME), literalBytes: encodeText(literals.join('')).length };
}

/** A function made for these kinds of cells and these literals. */
export function rowWriter(cells: Cell[], literals: string[], nullText: string): RowWriter {
  const shapes = cells.map(({ vector, quoted }) => `${vector.kind}${vector.valid ? '?' : ''}${quoted ? '"' : ''}`);
  const key = JSON.stringify([shapes, literals, nullText]);
  let writer = cache.get(key);
  if (!writer) {
    if (cache.size === MAX_CACHED) cache.clear();
    writer = compile(cells, literals, nullText);
    cache.set(key, writer);
  }
  return writer;
}

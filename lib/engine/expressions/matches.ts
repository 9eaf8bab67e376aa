import { BOOL, STRING } from '../../schema/types.ts';
import { plainText } from '../../vector/take.ts';
import { type BytesVector, fixedVector, type TextVector } from '../../vector/vector.ts';
import type { Kernel, RowFunction } from '../functions/definition.ts';
import { blame } from '../functions/failure.ts';
import { rowKernel } from '../functions/row-kernel.ts';
import { literalPieces } from '../functions/text/literal-pattern.ts';
import { findBytes, hasBytesAt } from '../functions/text/search.ts';
import type { Expr } from '../plan/expr.ts';
import type { Compiler, Evaluator } from './evaluator.ts';

export async function compileMatches(expr: Expr, compiler: Compiler): Promise<Evaluator> {
  const [, pattern] = expr.args;
  const pieces =
    pattern.op === 'literal' && typeof pattern.value === 'string' && literalPieces(pattern.value.replace(/^\^/, ''));
  const kernel = pieces ? piecesKernel(pieces) : await patternKernel();
  const args = await Promise.all(expr.args.map((arg) => compiler.operand(arg)));
  return (batch) => {
    const vectors = args.map((evaluate) => evaluate(batch));
    try {
      return kernel(vectors, batch.length);
    } catch (error) {
      throw blame(error, { name: 'MATCHES', span: expr.span });
    }
  };
}

async function patternKernel(): Promise<Kernel> {
  const { compilePattern } = await import('../functions/java/pattern.ts');
  const run = (text: string, pattern: string): boolean => compilePattern(pattern).matches(text);
  return rowKernel(run as RowFunction, [STRING, STRING], BOOL);
}

function piecesKernel(pieces: Uint8Array[]): Kernel {
  return ([text]) => fixedVector('bool', matchPieces(plainText(text as TextVector), pieces), text.valid);
}

function matchPieces({ data, starts, ends, length }: BytesVector, pieces: Uint8Array[]): Uint8Array {
  const values = new Uint8Array(length);
  const [prefix, suffix] = [pieces[0], pieces[pieces.length - 1]];
  const middle = pieces.slice(1, -1);
  for (let row = 0; row < length; row++) {
    const start = starts[row];
    const limit = ends[row] - suffix.length;
    if (pieces.length === 1 ? limit !== start : limit < start + prefix.length) continue;
    if (!hasBytesAt(data, start, prefix, 0, prefix.length) || !hasBytesAt(data, limit, suffix, 0, suffix.length))
      continue;
    let at = start + prefix.length;
    for (let i = 0; i < middle.length && at >= 0; i++) {
      const found = findBytes(data, at, limit, middle[i], 0, middle[i].length);
      at = found < 0 ? -1 : found + middle[i].length;
    }
    if (at >= 0 && !hasLineBreak(data, start + prefix.length, limit)) values[row] = 1;
  }
  return values;
}

/** Whether the text has a character that `.` does not match: \n, \r, U+0085, U+2028 or U+2029. */
function hasLineBreak(data: Uint8Array, start: number, end: number): boolean {
  for (let i = start; i < end; i++) {
    const byte = data[i];
    if (byte > 0x0d && byte < 0xc2) continue;
    if (byte === 0x0a || byte === 0x0d || (byte === 0xc2 && data[i + 1] === 0x85)) return true;
    if (byte === 0xe2 && data[i + 1] === 0x80 && (data[i + 2] & 0xfe) === 0xa8) return true;
  }
  return false;
}

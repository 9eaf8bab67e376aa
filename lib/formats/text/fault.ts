import { isUtf8 } from 'node:buffer';
import { DataError } from '../../diagnostics/errors.ts';
import type { FileSystem } from '../../fs/file-system.ts';
import { printType } from '../../schema/schema-string.ts';
import type { DataType } from '../../schema/types.ts';
import type { ScanBatch } from '../../vector/source.ts';
import { decodeText } from '../../vector/utf8.ts';
import type { BytesVector } from '../../vector/vector.ts';
import { lineAt } from '../locate-sample.ts';
import { asBuffer, LF } from './bytes.ts';
import type { Chunk } from './chunks.ts';
import { isAllUtf8 } from './read-simple.ts';
import type { TextFile } from './text-file.ts';

const MAX_SHOWN_BYTES = 60;

/** A mistake at an offset in a file. Parsers throw it, and `throwLocated` counts the lines before it. */
export class TextFault extends DataError {
  readonly offset: number;

  constructor(offset: number, code: string, message: string, help?: string) {
    super(code, message, { help });
    this.offset = offset;
  }
}

export async function throwLocated(fs: FileSystem, file: TextFile, error: unknown): Promise<never> {
  if (!(error instanceof TextFault)) throw error;
  const line = await lineAt(fs, file, error.offset);
  throw new DataError(error.code, `${file.path}, line ${line}: ${error.message}`, { help: error.help });
}

/** The same batch, with a line number on any fault that is found when a column is read. */
export const locatingFaults = (fs: FileSystem, file: TextFile, batch: ScanBatch): ScanBatch => ({
  length: batch.length,
  read(positions, rows) {
    try {
      return batch.read(positions, rows);
    } catch (error) {
      return throwLocated(fs, file, error);
    }
  },
});

export function excerpt(data: Uint8Array, start: number, end: number): string {
  const text = decodeText(data, start, Math.min(end, start + MAX_SHOWN_BYTES)).replace(/\s+/g, ' ');
  return end - start > MAX_SHOWN_BYTES ? `${text}…` : text;
}

export const offsetOf = (text: BytesVector, row: number): number => (text.origin?.offset ?? 0) + text.starts[row];

/** The code `text.late-misfit` tells a caller that reading again with `inferFrom: 'all'` would widen the schema. */
export const lateMisfit = (offset: number, message: string): TextFault =>
  new TextFault(
    offset,
    'text.late-misfit',
    message,
    'the schema was inferred from the first rows; pass --infer-from all, or give a --schema',
  );

export function misfit(text: BytesVector, row: number, column: string, type: DataType, inferred: boolean): TextFault {
  const value = excerpt(text.data, text.starts[row], text.ends[row]);
  const message = `column "${column}" is ${printType(type)}, which cannot hold ${value}`;
  if (inferred) return lateMisfit(offsetOf(text, row), message);
  return new TextFault(offsetOf(text, row), 'text.misfit', message, 'correct the value, or make the column a string');
}

export function checkUtf8({ data, origin }: Chunk): void {
  if (isAllUtf8(data)) return;
  const bytes = asBuffer(data);
  let start = 0;
  for (let end = bytes.indexOf(LF); end >= 0 && isUtf8(data.subarray(start, end)); end = bytes.indexOf(LF, start)) {
    start = end + 1;
  }
  const help =
    'name its encoding, such as --encoding windows-1252 for a file that Excel saved in western Europe or America';
  throw new TextFault(origin.offset + start, 'text.encoding', 'the text is not UTF-8', help);
}

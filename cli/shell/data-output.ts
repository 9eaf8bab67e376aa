import { UsageError } from '../../lib/diagnostics/errors.ts';
import { printable } from '../../lib/diagnostics/render.ts';
import type { Terminal } from './terminal.ts';

const BINARY_FORMATS = ['parquet', 'arrow', 'avro'];

/** Writes a format's bytes to standard output: as they are in a pipe, and made harmless on a terminal. */
export function dataOutput(terminal: Terminal, format: string): (bytes: Uint8Array) => void {
  if (terminal.columns === undefined) return terminal.write;
  if (BINARY_FORMATS.includes(format)) {
    throw new UsageError('usage.binary-output', `${format} is not text, so it cannot go to a terminal`, {
      help: 'name a file, or use a pipe',
    });
  }
  const decoder = new TextDecoder();
  return (bytes) => terminal.write(printable(decoder.decode(bytes, { stream: true })));
}

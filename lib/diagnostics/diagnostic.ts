import { withoutCredentials } from './credentials.ts';

/** Text that a user wrote: a script, a macro file, a schema or a storage hint. */
export interface SourceText {
  name: string;
  text: string;
}

export interface Span {
  source: SourceText;
  /** Offsets in UTF-16 code units; `end` is exclusive. */
  start: number;
  end: number;
  /** For text inside a macro, the call that expanded it. */
  calledFrom?: Span;
}

/** A problem as plain data, so that it can cross threads and be printed as JSON. */
export interface Diagnostic {
  severity: 'error' | 'warning';
  /** Stable, in the form `area.cause`, such as `table.damaged`. */
  code: string;
  message: string;
  span?: Span;
  /** Printed beside the carets. */
  label?: string;
  /** The way out, printed last. */
  help?: string;
}

export type Details = Pick<Diagnostic, 'span' | 'label' | 'help'>;

export function warning(code: string, message: string, details: Details = {}): Diagnostic {
  return { severity: 'warning', code, message: withoutCredentials(message), ...details };
}

export interface Position {
  line: number;
  column: number;
  lineText: string;
}

/** Where a span starts, counting lines and columns from 1. */
export function positionOf({ source: { text }, start }: Span): Position {
  const before = text.slice(0, start).split('\n');
  const lineStart = start - before[before.length - 1].length;
  const lineEnd = text.indexOf('\n', start);
  const lineText = text.slice(lineStart, lineEnd < 0 ? undefined : lineEnd).replace(/\r$/, '');
  return { line: before.length, column: start - lineStart + 1, lineText };
}

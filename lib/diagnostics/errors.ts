import { withoutCredentials } from './credentials.ts';
import type { Details, Diagnostic, Span } from './diagnostic.ts';

/** The base of every error that the user can cause. Anything else that is thrown is a bug. */
export class ZebraError extends Error {
  override readonly name: string = 'ZebraError';
  readonly code: string;
  span?: Span;
  readonly label?: string;
  readonly help?: string;

  constructor(code: string, message: string, details: Details = {}) {
    super(withoutCredentials(message));
    this.code = code;
    this.span = details.span;
    this.label = details.label;
    this.help = details.help && withoutCredentials(details.help);
  }

  get diagnostic(): Diagnostic {
    const { code, message, span, label, help } = this;
    return { severity: 'error', code, message, span, label, help };
  }
}

/** A wrong command line, or wrong options to a library call. */
export class UsageError extends ZebraError {
  override readonly name = 'UsageError';
}

/** A mistake in a script, schema, storage hint, projection or DDL statement. */
export class ScriptError extends ZebraError {
  override readonly name = 'ScriptError';
}

/** Damaged input, or a value that cannot be processed or stored. */
export class DataError extends ZebraError {
  override readonly name = 'DataError';
}

/** A file or server that is missing, in the way, or refuses. */
export class FileError extends ZebraError {
  override readonly name = 'FileError';
}

/** Input past one of the documented limits. */
export class LimitError extends ZebraError {
  override readonly name = 'LimitError';
}

export class CancelledError extends ZebraError {
  override readonly name = 'CancelledError';
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new CancelledError('run.cancelled', 'cancelled');
}

/** Gives an error the place of the statement that caused it, unless it has a closer one. */
export function locate<T>(error: T, span: Span | undefined): T {
  if (error instanceof ZebraError) error.span ??= span;
  return error;
}

/** An error as plain data, for the way back from another thread or process. */
export type PackedError = { name: string; diagnostic: Diagnostic } | { message: string; stack?: string };

const ERROR_CLASSES: Record<string, typeof ZebraError> = {
  UsageError,
  ScriptError,
  DataError,
  FileError,
  LimitError,
  CancelledError,
};

export function packError(error: unknown): PackedError {
  if (error instanceof ZebraError) return { name: error.name, diagnostic: error.diagnostic };
  return error instanceof Error ? { message: error.message, stack: error.stack } : { message: String(error) };
}

export function unpackError(packed: PackedError): Error {
  if (!('diagnostic' in packed)) return Object.assign(new Error(), packed);
  const { code, message, ...details } = packed.diagnostic;
  return new (ERROR_CLASSES[packed.name] ?? ZebraError)(code, message, details);
}

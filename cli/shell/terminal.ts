import type { Diagnostic } from '../../lib/diagnostics/diagnostic.ts';
import type { Progress } from '../../lib/engine/run-options.ts';

/** All that a command may do to the world outside the library, so that tests can run it in process. */
export interface Terminal {
  /** The width of standard output, if it is a terminal. */
  readonly columns: number | undefined;
  /** Results, to standard output. Throws a `CancelledError` with the code `output.closed` once the reader has gone. */
  write(output: string | Uint8Array): void;
  /** A line for the user, to standard error. Control characters are spelled out. */
  note(line: string): void;
  report(diagnostic: Diagnostic): void;
  /** For `RunOptions.onProgress`. The line shows on a terminal only, and any other output clears it. */
  readonly onProgress: (progress: Progress) => void;
  /** Runs `work` with a signal that Ctrl-C aborts. A second Ctrl-C, or one outside such work, ends the process. */
  interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T>;
}

import { deserialize } from 'node:v8';
import { throwIfCancelled } from '../diagnostics/errors.ts';
import { decodeText } from '../vector/utf8.ts';
import { jobFailure } from './failures.ts';
import { type Frame, KIND } from './frames.ts';
import type { Report } from './messages.ts';

export interface JobOptions {
  signal?: AbortSignal;
  onNote(line: string): void;
}

/** One Spark job, as its frames come in. */
export class Job {
  /** What a fetch has brought. */
  readonly chunks: Uint8Array[] = [];
  readonly options: JobOptions;
  private readonly cancel: () => void;
  private readonly reports = new Map<number, Report>();
  private end?: { failure?: Error };
  private wake?: () => void;

  constructor(options: JobOptions, cancel: () => void) {
    this.options = options;
    this.cancel = cancel;
  }

  receive({ kind, bytes }: Frame): void {
    if (kind === KIND.chunk) this.chunks.push(bytes);
    else if (kind === KIND.ended)
      this.ended(bytes.length > 0 ? jobFailure(decodeText(bytes, 0, bytes.length)) : undefined);
    else {
      // A group that Spark runs again reports again. Either report serves, since readers check each chunk.
      const report = deserialize(bytes) as Report;
      this.reports.set(report.group, report);
    }
    this.wake?.();
  }

  ended(failure?: Error): void {
    this.end = { failure };
    this.wake?.();
  }

  async report(group: number): Promise<Report> {
    await this.until(() => this.reports.has(group), this.options.signal);
    const report = this.reports.get(group);
    if (!report) throw this.end?.failure ?? new Error(`Spark ended a job without a report of task ${group}`);
    this.reports.delete(group);
    return report;
  }

  async finish(): Promise<void> {
    await this.until(() => false, this.options.signal);
    if (this.end?.failure) throw this.end.failure;
  }

  /** Settles once no task is running. */
  async stop(): Promise<void> {
    if (!this.end) this.cancel();
    await this.until(() => false);
  }

  /** Waits for something, or for the job's end. */
  private async until(isDone: () => boolean, signal?: AbortSignal): Promise<void> {
    const onAbort = (): void => this.wake?.();
    signal?.addEventListener('abort', onAbort);
    while (!this.end && !isDone() && !signal?.aborted) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    signal?.removeEventListener('abort', onAbort);
    throwIfCancelled(signal);
  }
}

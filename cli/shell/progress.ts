import type { Progress } from '../../lib/engine/run-options.ts';
import { formatBar, formatDuration, formatSize } from './units.ts';

const QUIET_MILLIS = 500;
const REDRAW_MILLIS = 100;
const ERASE_LINE = '\r\x1b[K';

function describe({ stage, label, doneBytes, totalBytes }: Progress, seconds: number): string {
  const fraction = totalBytes > 0 ? Math.min(1, doneBytes / totalBytes) : 0;
  const parts = [stage > 1 ? `${label} (stage ${stage})` : label];
  parts.push(totalBytes > 0 ? `${formatBar(fraction, 20)} ${Math.floor(fraction * 100)}%` : formatSize(doneBytes));
  if (seconds > 0) parts.push(`${formatSize(doneBytes / seconds)}/s`);
  if (seconds > 0 && fraction > 0) parts.push(`${formatDuration((seconds * (1 - fraction)) / fraction)} left`);
  return parts.join('  ');
}

/** One line that redraws itself. Work that ends quickly shows nothing. */
export class ProgressLine {
  private current: { stage: number; startedAt: number } | undefined;
  private nextDrawAt: number | undefined;
  private shown = false;

  constructor(
    private readonly screen: { columns: number; write(text: string): unknown },
    private readonly now: () => number = Date.now,
  ) {}

  update(progress: Progress): void {
    const now = this.now();
    if (this.current?.stage !== progress.stage) this.current = { stage: progress.stage, startedAt: now };
    this.nextDrawAt ??= now + QUIET_MILLIS;
    if (now < this.nextDrawAt) return;
    const line = describe(progress, (now - this.current.startedAt) / 1000);
    this.screen.write(ERASE_LINE + line.slice(0, (this.screen.columns || 80) - 1));
    this.shown = true;
    this.nextDrawAt = now + REDRAW_MILLIS;
  }

  clear(): void {
    if (this.shown) this.screen.write(ERASE_LINE);
    this.shown = false;
    this.current = this.nextDrawAt = undefined;
  }
}

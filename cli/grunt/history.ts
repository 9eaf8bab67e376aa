import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { withoutCredentials } from '../../lib/diagnostics/credentials.ts';

export const HISTORY_LINES = 1000;

const PRIVATE = { mode: 0o600 };

const historyFile = (): string => process.env.ZEBRA_HISTORY ?? join(homedir(), '.zebra_history');

/** The lines of earlier shells, newest first. A shell works as well without its history file. */
export function readHistory(): string[] {
  try {
    const lines = readFileSync(historyFile(), 'utf8').split('\n').filter(Boolean);
    const recent = lines.slice(-HISTORY_LINES);
    if (lines.length > 2 * HISTORY_LINES) writeFileSync(historyFile(), `${recent.join('\n')}\n`, PRIVATE);
    return recent.reverse();
  } catch {
    return [];
  }
}

export function remember(line: string): void {
  const holdsSecret = withoutCredentials(line) !== line || /\bset\s.*(password|secret|token|credential)/i.test(line);
  if (holdsSecret || !line.trim()) return;
  try {
    appendFileSync(historyFile(), `${line}\n`, PRIVATE);
  } catch {
    // As above.
  }
}

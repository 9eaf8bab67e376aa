import { withoutCredentials } from './credentials.ts';
import { type Diagnostic, positionOf, type Span } from './diagnostic.ts';

/** Longer source lines are shown as a window around the carets. */
const MAX_LINE_WIDTH = 160;

/** Spells out control characters, so that data can never drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\t\n])\p{Cc}/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

function excerpt(span: Span, label: string | undefined): string[] {
  const { line, column, lineText } = positionOf(span);
  const from = lineText.length > MAX_LINE_WIDTH ? Math.max(0, column - 1 - MAX_LINE_WIDTH / 2) : 0;
  const shown = lineText.slice(from, from + MAX_LINE_WIDTH);
  const indent = printable(shown.slice(0, column - 1 - from)).replace(/[^\t]/gu, ' ');
  const width = Math.min(span.end - span.start, shown.length - (column - 1 - from));
  return [
    `  --> ${span.source.name}:${line}:${column}`,
    `   | ${shown}`,
    `   | ${indent}${'^'.repeat(Math.max(1, width))}${label ? ` ${label}` : ''}`,
  ];
}

/** The cause, the place with carets, and the way out, without a final line break. */
export function renderDiagnostic({ severity, message, span, label, help }: Diagnostic): string {
  const lines = [`${severity}: ${message}`];
  if (span) lines.push(...excerpt(span, label));
  else if (label) lines.push(`  help: ${label}`);
  for (let call = span?.calledFrom; call; call = call.calledFrom) lines.push(...excerpt(call, 'in this macro call'));
  if (help) lines.push(`  help: ${help}`);
  return printable(withoutCredentials(lines.join('\n')));
}

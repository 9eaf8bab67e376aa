import type { ComponentChildren } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import type { Paragraph } from '../../note/note.ts';

/** Zeppelin lays paragraphs out on twelve columns. */
export const columnsOf = ({ config }: Paragraph): number =>
  Math.min(12, Math.max(2, Math.round(Number(config.colWidth)) || 12));

export const widthOf = (paragraph: Paragraph): string => `--columns: ${columnsOf(paragraph)}`;

/** Settings or results that make no sense spoil one paragraph, not the note. */
export function Guarded({
  paragraph,
  children,
}: {
  paragraph: Paragraph;
  children: ComponentChildren;
}): ComponentChildren {
  const [error, retry] = useErrorBoundary();
  useEffect(() => error && retry(), [paragraph]);
  return error ? (
    <p class="text error">The saved result or its chart settings are damaged, and cannot be shown.</p>
  ) : (
    children
  );
}

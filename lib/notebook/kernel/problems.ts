import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { Problem } from '../protocol.ts';

/** Where to underline in the text of this name. A mistake inside a macro is shown at the call. */
export function problemOf({ severity, message, span, label, help }: Diagnostic, name: string): Problem | undefined {
  let place = span;
  while (place && place.source.name !== name) place = place.calledFrom;
  if (span && !place) return undefined;
  return {
    severity,
    message: [message, label, help].filter(Boolean).join('\n'),
    from: place?.start ?? 0,
    to: place?.end ?? 0,
  };
}

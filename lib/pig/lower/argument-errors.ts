import { positionOf, type Span } from '../../diagnostics/diagnostic.ts';
import { locate, unpackError, ZebraError } from '../../diagnostics/errors.ts';

/** An error in a hint, schema or projection points into that text, so it must also say which statement holds it. */
export function locateArgument(error: unknown, span: Span): unknown {
  if (!(error instanceof ZebraError) || !error.span || error.span.source === span.source) return locate(error, span);
  const place = `the ${error.span.source.name} is given at ${span.source.name}:${positionOf(span).line}`;
  const diagnostic = { ...error.diagnostic, help: error.help ? `${error.help}; ${place}` : place };
  return unpackError({ name: error.name, diagnostic });
}

import type { Layout } from '../schema/layout.ts';
import { parseSchema } from '../schema/schema-string.ts';
import { parseStorageHint as parseHint } from '../schema/storage-hint.ts';
import type { Schema } from '../schema/types.ts';

/** The column groups that a hint, such as `[id, name]; [tags#{a}] COMPRESS BY lzo`, gives. Errors carry a span. */
export function parseStorageHint(text: string, schema: string | Schema): Layout {
  return parseHint(text, typeof schema === 'string' ? parseSchema(schema) : schema);
}

import { type Diagnostic, warning } from '../diagnostics/diagnostic.ts';
import { ScriptError } from '../diagnostics/errors.ts';
import { type Item, ItemResolver, parseItem } from './item.ts';
import type { ProjectedColumn } from './layout.ts';
import { isSourceTable, isWellFormedName, SOURCE_TABLE } from './names.ts';
import { Scanner } from './scanner.ts';
import { BYTES, INT, type Schema } from './types.ts';

/** Each suggestion searches the whole schema. */
const MAX_SUGGESTIONS = 20;

export interface Projection {
  columns: ProjectedColumn[];
  /** One for each name that the schema lacks. */
  warnings: Diagnostic[];
}

function parseItems(scanner: Scanner): Item[] {
  const items = [parseItem(scanner)];
  while (scanner.take(',')) items.push(parseItem(scanner));
  if (scanner.atEnd) return items;
  const label = scanner.at(':') ? 'a projection has no types' : 'columns are separated by ","';
  throw scanner.unexpected('"," or the end of the projection', { label });
}

function projectItem(item: Item, resolver: ItemResolver): ProjectedColumn {
  const { text: name, span } = item.name;
  const place = resolver.resolve(item);
  if (place && item.keys)
    return { kind: 'stored', name, ...place, keys: [...new Set(item.keys.map(({ text }) => text))] };
  if (place) return { kind: 'stored', name, ...place };
  if (isSourceTable(name) && !item.keys) return { kind: 'source_table', name: SOURCE_TABLE, type: INT };
  if (isWellFormedName(name)) return { kind: 'missing', name, type: BYTES };
  throw new ScriptError('projection.syntax', `"${name}" is not a column name`, { span, label: resolver.suggest(name) });
}

/** Parses a list of columns, record fields and map keys, such as `id, r.f, m#{a|b}`. Empty means every column. */
export function parseProjection(text: string, schema: Schema): Projection {
  const scanner = new Scanner({ name: 'projection', text }, 'projection.syntax');
  if (scanner.atEnd) {
    return { columns: schema.map((field, i) => ({ kind: 'stored', ...field, path: [i] })), warnings: [] };
  }
  const resolver = new ItemResolver(schema, 'projection');
  const items = parseItems(scanner);
  const columns = items.map((item) => projectItem(item, resolver));
  const warnings = items
    .filter((_, i) => columns[i].kind === 'missing')
    .map(({ name: { text: name, span } }, i) =>
      warning('projection.unknown-column', `no column named "${name}", so it reads as nulls`, {
        span,
        label: i < MAX_SUGGESTIONS ? resolver.suggest(name) : undefined,
      }),
    );
  return { columns, warnings };
}

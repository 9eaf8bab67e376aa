import type { Span } from '../diagnostics/diagnostic.ts';
import { ScriptError } from '../diagnostics/errors.ts';
import type { TableName } from './catalog.ts';

export const DEFAULT_DATABASE = 'default';

export const fullName = ({ database, name }: TableName): string => `${database}.${name}`;

export function checkedName(text: string, span?: Span): string {
  if (/^\w{1,128}$/.test(text)) return text.toLowerCase();
  throw new ScriptError('catalog.name', `"${text}" is not a valid name`, {
    span,
    help: 'a name has up to 128 letters, digits and underscores',
  });
}

/** `table` or `database.table`, as LOAD and STORE give it. */
export function parseTableName(text: string): TableName {
  const [, database = DEFAULT_DATABASE, name] = /^(?:`?(\w+)`?\.)?`?(\w+)`?$/.exec(text.trim()) ?? [];
  if (name !== undefined) return { database: checkedName(database), name: checkedName(name) };
  throw new ScriptError('catalog.name', `"${text}" is not the name of a table in the catalog`, {
    help: "write 'table' or 'database.table'; for a path, use TableLoader, TableStorer or PigStorage",
  });
}

/** Where Hive puts a database that names no location. */
export const databaseFolder = (name: string): string => (name === DEFAULT_DATABASE ? '' : `${name}.db`);

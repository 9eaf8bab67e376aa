import type { Span } from '../diagnostics/diagnostic.ts';
import { ScriptError } from '../diagnostics/errors.ts';
import type { Table, TableName } from './catalog.ts';

export const DEFAULT_DATABASE = 'default';

/** The characters that Hive escapes in a folder's name. */
const UNSAFE_IN_PATH = /["#%'*/:=?\\{[\]^\x7f]|[^ -\u{10ffff}]/gu;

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

function escapeName(text: string): string {
  return text.replace(UNSAFE_IN_PATH, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);
}

/** Such as `region=eu/day=1`: a partition's name, and its usual place under the table's folder. */
export function partitionName({ partitionColumns }: Pick<Table, 'partitionColumns'>, values: string[]): string {
  return values.map((value, i) => `${escapeName(partitionColumns[i].name)}=${escapeName(value)}`).join('/');
}

export function valuesOfPartitionName(name: string): string[] {
  const unescaped = (_: string, hex: string): string => String.fromCharCode(Number.parseInt(hex, 16));
  return name.split('/').map((pair) => pair.slice(pair.indexOf('=') + 1).replace(/%([0-7][0-9a-f])/gi, unescaped));
}

/** Where Hive puts a database that names no location. */
export const databaseFolder = (name: string): string => (name === DEFAULT_DATABASE ? '' : `${name}.db`);

/*
 * Hive's LazySimpleSerDe. Each level of nesting has its own separator: fields take the first, a
 * column's items the second, and so on. A map takes two, one between entries and one after each key.
 */
import { DataError, LimitError } from '../../diagnostics/errors.ts';
import type { HiveField, HiveType } from '../hive-types.ts';

export const NO_ESCAPE = -1;

export interface Dialect {
  separators: number[];
  escape: number;
  /** Whether an escaped "n" or "r" is a line break. */
  escapesLineBreaks: boolean;
  nullText: string;
  headerLines: number;
}

/** Control characters, without those that mean something in text. */
const DEEPER_SEPARATORS = [4, 5, 6, 7, 8, 11, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 28, 29, 30, 31];
const MAX_HEADER_LINES = 1000;

/** Properties that change what the text means, with the only values that are supported. */
const FIXED_PROPERTIES = {
  'skip.footer.line.count': /^0$/,
  'serialization.last.column.takes.rest': /^false$/i,
  'serialization.encoding': /^utf-?8$/i,
  'hive.serialization.decode.binary.as.base64': /^true$/i,
  'timestamp.formats': /^$/,
};

/** A number from -128 to 127 is that byte, and any other text stands for its first character. */
function byteOf(text: string | undefined, usual: number): number {
  if (!text) return usual;
  return (
    (/^[+-]?\d+$/.test(text) && Number(text) >= -128 && Number(text) <= 127 ? Number(text) : text.charCodeAt(0)) & 0xff
  );
}

function levelsOf(type: HiveType): number {
  if (type.kind === 'array') return 1 + levelsOf(type.element);
  if (type.kind === 'map') return 2 + levelsOf(type.value);
  return type.kind === 'struct' ? 1 + deepest(type.fields) : 0;
}

const deepest = (fields: HiveField[]): number => fields.reduce((most, { type }) => Math.max(most, levelsOf(type)), 0);

function unsupported(name: string, value: string): DataError {
  return new DataError('catalog.format', `the text table's property ${name}='${value}' is not supported`);
}

export function dialectOf(parameters: Record<string, string>, columns: HiveField[]): Dialect {
  for (const [name, supported] of Object.entries(FIXED_PROPERTIES)) {
    if (name in parameters && !supported.test(parameters[name])) throw unsupported(name, parameters[name]);
  }
  const header = parameters['skip.header.line.count'] ?? '0';
  if (!/^\d+$/.test(header) || Number(header) > MAX_HEADER_LINES) throw unsupported('skip.header.line.count', header);
  const separators = [
    byteOf(parameters['field.delim'] ?? parameters['serialization.format'], 1),
    byteOf(parameters['collection.delim'] ?? parameters['colelction.delim'], 2),
    byteOf(parameters['mapkey.delim'], 3),
    ...DEEPER_SEPARATORS,
  ];
  if (deepest(columns) >= separators.length) {
    throw new LimitError(
      'limit.nesting',
      `delimited text has separators for only ${separators.length} levels of nesting`,
    );
  }
  return {
    separators,
    escape: 'escape.delim' in parameters ? byteOf(parameters['escape.delim'], 0x5c) : NO_ESCAPE,
    escapesLineBreaks: parameters['serialization.escape.crlf']?.toLowerCase() === 'true',
    nullText: parameters['serialization.null.format'] ?? '\\N',
    headerLines: Number(header),
  };
}

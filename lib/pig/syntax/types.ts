import { didYouMean } from '../../diagnostics/suggest.ts';
import {
  BYTES,
  collectionOf,
  type DataType,
  type Field,
  mapOf,
  OPEN_RECORD,
  type RecordType,
  recordOf,
  type SimpleKind,
} from '../../schema/types.ts';
import type { AsClause } from './ast.ts';
import { Cursor } from './cursor.ts';
import type { Token } from './lexer.ts';
import { scriptText } from './script-text.ts';

const SIMPLE_TYPES: Record<string, SimpleKind> = {
  BOOLEAN: 'bool',
  INT: 'int',
  LONG: 'long',
  FLOAT: 'float',
  DOUBLE: 'double',
  CHARARRAY: 'string',
  BYTEARRAY: 'bytes',
  DATETIME: 'datetime',
  BIGINTEGER: 'biginteger',
  BIGDECIMAL: 'bigdecimal',
};

const TYPE_WORDS = [...Object.keys(SIMPLE_TYPES), 'TUPLE', 'BAG', 'MAP'];

/** What other languages call Pig's types. */
const FOREIGN_TYPES: [RegExp, string][] = [
  [/^(STRING|STR|TEXT|VARCHAR|CHAR)$/, 'chararray'],
  [/^(INTEGER|SHORT|SMALLINT|TINYINT)$/, 'int'],
  [/^BIGINT$/, 'long'],
  [/^(NUMBER|REAL)$/, 'double'],
  [/^(DECIMAL|NUMERIC)$/, 'bigdecimal'],
  [/^(DATE|TIME|TIMESTAMP)$/, 'datetime'],
  [/^(BYTES|BYTE|BINARY)$/, 'bytearray'],
  [/^(RECORD|STRUCT)$/, 'tuple'],
  [/^(COLLECTION|ARRAY|LIST)$/, 'bag'],
];

export const isTypeWord = ({ key }: Token): boolean => TYPE_WORDS.includes(key);

const startsType = (token: Token): boolean => isTypeWord(token) || ['(', '{', '['].includes(token.key);

/** In a declaration, fields with no name are given one, as Pig does. In a cast they are not. */
type Use = 'declaration' | 'cast';

export function parseType(cursor: Cursor, use: Use): DataType {
  return cursor.nested(() => {
    const { key } = cursor.token;
    if (key === 'TUPLE' || key === '(') return parseTuple(cursor, use);
    if (key === 'BAG' || key === '{') return parseBag(cursor, use);
    if (key === 'MAP' || key === '[') return parseMap(cursor, use);
    const kind = key === 'BOOL' ? 'bool' : (SIMPLE_TYPES[key] ?? refuseType(cursor));
    cursor.take();
    return { kind };
  });
}

function refuseType(cursor: Cursor): never {
  const { kind, key, text } = cursor.token;
  if (kind !== 'word') cursor.unexpected('a type');
  const ours = FOREIGN_TYPES.find(([pattern]) => pattern.test(key))?.[1];
  const names = TYPE_WORDS.map((word) => word.toLowerCase());
  const label = ours ? `Pig calls it ${ours}` : didYouMean(text, names);
  return cursor.fail({
    message: `no type named "${text}"`,
    label,
    help: label ? undefined : `the types are ${names.join(', ')}`,
  });
}

function parseTuple(cursor: Cursor, use: Use): RecordType {
  cursor.accept('TUPLE');
  const parseField = fieldParser(use);
  const fields = cursor.bracketed('(', ')', parseField);
  return fields.length ? recordOf(fields) : OPEN_RECORD;
}

/** The `name:` that may come before the type of a bag's tuples or a map's values. */
function parseLabel(cursor: Cursor): string | undefined {
  if (cursor.token.kind !== 'word' || cursor.after().key !== ':') return undefined;
  const { key, text } = cursor.take();
  cursor.take();
  return key === 'NULL' ? undefined : text;
}

function parseBag(cursor: Cursor, use: Use): DataType {
  cursor.accept('BAG');
  cursor.expect('{');
  const name = parseLabel(cursor);
  if (cursor.accept('}')) return collectionOf(OPEN_RECORD);
  if (!cursor.at('TUPLE') && !cursor.at('(')) cursor.unexpected('a tuple', 'a bag holds tuples, as in {(x:int)}');
  const element = parseTuple(cursor, use);
  cursor.expect('}');
  return collectionOf(element, name);
}

function parseMap(cursor: Cursor, use: Use): DataType {
  cursor.accept('MAP');
  cursor.expect('[');
  parseLabel(cursor);
  const value = cursor.at(']') ? BYTES : parseType(cursor, use);
  if (!cursor.accept(']')) cursor.unexpected('"]"', 'keys are always chararrays, so give only the type of the values');
  return mapOf(value);
}

const MADE_UP_NAMES: Partial<Record<DataType['kind'], string>> = { record: 'tuple', collection: 'bag', map: 'map' };

/** A parser for the fields of one list. */
function fieldParser(use: Use): (cursor: Cursor) => Field {
  const names = new Set<string>();
  let unnamed = 0;
  return (cursor: Cursor): Field => {
    if (startsType(cursor.token) && cursor.after().key !== ':') {
      const type = parseType(cursor, use);
      return { name: use === 'cast' ? '' : `${MADE_UP_NAMES[type.kind] ?? 'val'}_${unnamed++}`, type };
    }
    if (use === 'cast' && cursor.after().key !== ':') return { name: '', type: parseType(cursor, use) };
    const { text, span } = cursor.token.text === 'group' ? cursor.word('a field name') : cursor.name('a field name');
    if (names.has(text))
      cursor.fail({ message: `two fields are named "${text}"`, label: 'give this one another name' }, span);
    names.add(text);
    if (isTypeWord(cursor.token)) cursor.unexpected('":"', `write ${text}:${cursor.token.text}`);
    return { name: text, type: cursor.accept(':') ? parseType(cursor, use) : BYTES };
  };
}

export function parseAsClause(cursor: Cursor): AsClause | undefined {
  if (!cursor.accept('AS')) return undefined;
  const first = cursor.token;
  const parseField = fieldParser('declaration');
  const fields = cursor.at('(') ? cursor.bracketed('(', ')', parseField) : [parseField(cursor)];
  return fields.length ? { fields, span: cursor.spanFrom(first) } : undefined;
}

/** Reads a schema in Pig's syntax, such as a function's declared result or a loader's argument. */
export function parseFields(text: string): Field[] {
  const cursor = new Cursor(scriptText({ name: 'schema', text }));
  const fields = cursor.list(fieldParser('declaration'));
  if (cursor.token.kind !== 'end') cursor.unexpected('","');
  return fields;
}

import { DataError, LimitError, ScriptError } from '../../diagnostics/errors.ts';
import { didYouMean } from '../../diagnostics/suggest.ts';
import { type HiveField, type HiveType, PLAIN_HIVE_TYPES, type PlainHiveKind } from '../../formats/hive-types.ts';
import type { Column, TableName } from '../catalog.ts';
import { checkedName } from '../names.ts';
import { tableLabel } from '../refusals.ts';
import { syntaxError, type Token, Tokens } from './tokens.ts';

const MAX_DEPTH = 50;
const MAX_LENGTHS = { char: 255, varchar: 65_535 };
const MAX_PRECISION = 38;
const SYNONYMS = new Map(Object.entries({ integer: 'int', numeric: 'decimal', dec: 'decimal' }));
/** The types that users of Pig and Zebra write by habit. */
const HIVE_FOR_PIG = new Map(
  Object.entries({
    chararray: 'string',
    long: 'bigint',
    bytearray: 'binary',
    bytes: 'binary',
    bool: 'boolean',
    datetime: 'timestamp',
    bigdecimal: 'decimal',
    bag: 'array',
    tuple: 'struct',
    text: 'string',
  }),
);

export const isPrimitive = ({ kind }: HiveType): boolean => kind !== 'array' && kind !== 'map' && kind !== 'struct';

function parseSize(tokens: Tokens, what: string, least: number, most: number): number {
  const { text, span } = tokens.name(`the ${what}`);
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw syntaxError(`the ${what} must be from ${least} to ${most}`, span);
}

function parseDecimal(tokens: Tokens): HiveType {
  if (!tokens.take('(')) return { kind: 'decimal', precision: 10, scale: 0 };
  const precision = parseSize(tokens, 'precision', 1, MAX_PRECISION);
  const scale = tokens.take(',') ? parseSize(tokens, 'scale', 0, precision) : 0;
  tokens.expect(')');
  return { kind: 'decimal', precision, scale };
}

/** Takes a name that is not yet in `names`, and adds it. */
export function parseNewName(tokens: Tokens, what: string, names: Set<string>): string {
  const { text, span } = tokens.name(`the name of a ${what}`);
  const name = checkedName(text, span);
  if (names.has(name))
    throw new ScriptError('catalog.duplicate', `there is already a ${what} named "${name}"`, { span });
  names.add(name);
  return name;
}

function parseStruct(tokens: Tokens, depth: number): HiveType {
  const names = new Set<string>();
  const fields = tokens.list('<', '>', () => {
    const name = parseNewName(tokens, 'field', names);
    tokens.expect(':');
    const type = parseType(tokens, depth + 1);
    if (tokens.take('COMMENT')) tokens.string('the comment');
    return { name, type };
  });
  return { kind: 'struct', fields };
}

function parseMap(tokens: Tokens, depth: number): HiveType {
  tokens.expect('<');
  const first = tokens.current;
  const key = parseType(tokens, depth + 1);
  if (!isPrimitive(key)) throw syntaxError("a map's key must have a simple type", tokens.spanFrom(first));
  tokens.expect(',');
  const value = parseType(tokens, depth + 1);
  tokens.expect('>');
  return { kind: 'map', key, value };
}

function unknownType({ text, span }: Token): ScriptError {
  const inHive = HIVE_FOR_PIG.get(text.toLowerCase());
  const known = [...Object.keys(PLAIN_HIVE_TYPES), 'decimal', 'char', 'varchar', 'array', 'map', 'struct'];
  const label = inHive ? `the catalog has Hive's types: write ${inHive}` : didYouMean(text, known);
  return new ScriptError('catalog.type', `the type "${text}" is not supported`, { span, label });
}

export function parseType(tokens: Tokens, depth = 0): HiveType {
  const token = tokens.name('a type');
  if (depth > MAX_DEPTH) {
    throw new LimitError('limit.nesting', `a type is nested more than ${MAX_DEPTH} levels deep`, { span: token.span });
  }
  const kind = SYNONYMS.get(token.text.toLowerCase()) ?? token.text.toLowerCase();
  if (kind === 'double') tokens.take('PRECISION');
  if (Object.hasOwn(PLAIN_HIVE_TYPES, kind)) return { kind: kind as PlainHiveKind };
  if (kind === 'decimal') return parseDecimal(tokens);
  if (kind === 'struct') return parseStruct(tokens, depth);
  if (kind === 'map') return parseMap(tokens, depth);
  if (kind === 'array') {
    tokens.expect('<');
    const element = parseType(tokens, depth + 1);
    tokens.expect('>');
    return { kind, element };
  }
  if (kind !== 'char' && kind !== 'varchar') throw unknownType(token);
  tokens.expect('(');
  const length = parseSize(tokens, 'length', 1, MAX_LENGTHS[kind]);
  tokens.expect(')');
  return { kind, length };
}

/** The columns of a table in the catalog, with their types parsed. */
export function fieldsOf(table: TableName, columns: Column[]): HiveField[] {
  return columns.map(({ name, type: text }) => {
    try {
      const tokens = new Tokens({ name, text });
      const type = parseType(tokens);
      if (tokens.current.kind === 'end') return { name, type };
    } catch (error) {
      if (!(error instanceof ScriptError)) throw error;
    }
    throw new DataError('catalog.type', `column "${name}" of ${tableLabel(table)} is ${text}, which is not supported`);
  });
}

import type { Details } from '../../diagnostics/diagnostic.ts';
import { RESERVED } from './keywords.ts';
import type { Token } from './lexer.ts';

export type Mistake = Omit<Details, 'span'> & { message: string };

const OPERATOR_FIXES: Record<string, string> = { '&&': 'AND', '||': 'OR', '<>': '!=', '!': 'NOT' };

/** What is wrong with text that starts no token. */
export function strayMistake({ text }: Token): Mistake {
  if (text.startsWith('/*')) return { message: 'this comment never ends', label: 'close it with */' };
  if (text.startsWith("'")) return UNCLOSED_STRING;
  if (text.startsWith('`')) return { message: 'this command never ends', label: 'close it with a backquote' };
  const fix = `write '${text.slice(1).replace(/["'\u2018-\u201d]$/, '')}'`;
  if (text.startsWith('"')) return { message: 'strings take single quotes', label: fix };
  if (/^[\u2018-\u201d]/.test(text))
    return { message: 'these are curly quotes, and strings take straight ones', label: fix };
  if (OPERATOR_FIXES[text]) return { message: `Pig has no ${text} operator`, label: `write ${OPERATOR_FIXES[text]}` };
  if (/^[\u2013\u2014\u2212]/.test(text)) return { message: 'this dash is not a minus sign', label: 'write - or --' };
  const code = (text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  return { message: `the character "${text}" (U+${code}) has no meaning outside a string` };
}

export const UNCLOSED_STRING: Mistake = {
  message: 'this string never ends',
  label: "close it with ' on the same line",
};

const SQL_HABITS: Record<string, string> = {
  SELECT: 'choose fields with FOREACH relation GENERATE a, b',
  WHERE: 'choose rows with FILTER relation BY condition',
  HAVING: 'FILTER the grouped relation in a statement of its own',
  FROM: 'the relation comes straight after the operator, as in FOREACH relation GENERATE a, b',
  ON: 'keys come after BY, as in JOIN a BY x, b BY y',
  LIKE: "use MATCHES with a regular expression, as in name MATCHES 'a.*'",
  BETWEEN: 'write x >= low AND x <= high',
  SORT: 'sort with ORDER relation BY field',
};

/** The way out for a token that users often put where it does not belong. */
export function habitHelp({ key }: Token): string | undefined {
  if (key === '?') return 'a conditional needs parentheses: (condition ? a : b)';
  return SQL_HABITS[key];
}

export function describeToken({ kind, text, key }: Token): string {
  if (kind === 'end') return 'the end of the text';
  if (kind === 'string') return 'a string';
  return RESERVED.has(key) ? `the keyword ${key}` : `"${text}"`;
}

import { ScriptError } from '../diagnostics/errors.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { COMPRESSORS, type Compressor, SERIALIZERS, type Security, type SerializerName } from './layout.ts';
import type { Scanner, Word } from './scanner.ts';

/** What follows a group's columns in a storage hint. */
export interface GroupOptions {
  name?: string;
  compressor?: Compressor;
  serializer?: SerializerName;
  security?: Security;
}

/** The options, with the words that gave them. */
export interface OptionsSyntax {
  options: GroupOptions;
  words: Partial<Record<'name' | 'compressor' | 'serializer' | 'uid' | 'gid' | 'perm', Word>>;
  /** Whether Apache Zebra would stumble over the spacing or the letter case. */
  isOddlySpelt: boolean;
}

const CLAUSES = ['AS', 'COMPRESS', 'SERIALIZE', 'SECURE'];
const SECURITY_PARTS = ['uid', 'gid', 'perm'] as const;
const IDENTIFIER = /^[A-Za-z]\w*(?:::[A-Za-z]\w*)*$/;

const OTHER_NAMES = new Map([
  ['gzip', 'gz'],
  ['zlib', 'gz'],
  ['deflate', 'gz'],
  ['uncompressed', 'none'],
  ['parquet', 'columnar'],
]);

function givenTwice(what: string, { span }: Word): ScriptError {
  return new ScriptError('hint.repeated-option', `this group has ${what} twice`, { span, label: 'remove one' });
}

function parseIdentifier(scanner: Scanner, what: string): Word {
  const word = scanner.word(`a ${what}`);
  if (IDENTIFIER.test(word.text)) return word;
  const label = 'start with a letter, and go on with letters, digits and "_"';
  throw new ScriptError('hint.bad-name', `"${word.text}" cannot be a ${what}`, { span: word.span, label });
}

function choose<T extends string>({ text, span }: Word, what: string, choices: readonly T[]): T {
  const choice = choices.find((name) => name === text.toLowerCase());
  if (choice) return choice;
  const known = choices.find((name) => name === OTHER_NAMES.get(text.toLowerCase()));
  const label = known ? `did you mean "${known}"?` : didYouMean(text, choices);
  const help = `the ${what}s are ${choices.join(', ')}`;
  throw new ScriptError(`hint.unknown-${what}`, `no ${what} named "${text}"`, { span, label, help });
}

function parsePermission(scanner: Scanner): Word {
  const word = scanner.word('three octal digits');
  if (/^[0-7]{3}$/.test(word.text)) return word;
  const label = `write it as in "perm:${/^0[0-7]{3}$/.test(word.text) ? word.text.slice(1) : '750'}"`;
  throw new ScriptError('hint.bad-perm', 'perm takes three digits from 0 to 7', { span: word.span, label });
}

function parseSecurity(scanner: Scanner, { words }: OptionsSyntax): Security {
  const security: Security = {};
  const nextPart = (): keyof Security | undefined =>
    SECURITY_PARTS.find((part) => part === scanner.peekWord()?.text.toLowerCase());
  if (!nextPart()) throw scanner.unexpected('"uid:", "gid:" or "perm:"');
  for (let part = nextPart(); part; part = nextPart()) {
    const label = scanner.word(part);
    if (part in security) throw givenTwice(part, label);
    scanner.expect(':');
    const word = part === 'perm' ? parsePermission(scanner) : parseIdentifier(scanner, `name for ${part}`);
    words[part] = word;
    if (part === 'perm') security.perm = Number.parseInt(word.text, 8);
    else security[part] = word.text;
  }
  return security;
}

function parseBy(scanner: Scanner, keyword: Word, syntax: OptionsSyntax, earlier: unknown): void {
  const clause = `${keyword.text.toUpperCase()} BY`;
  if (earlier) throw givenTwice(clause, keyword);
  const by = scanner.takeKeyword('by');
  if (!by) throw scanner.unexpected('BY', { label: `write "${clause}"` });
  syntax.isOddlySpelt ||= by.span.source.text.slice(keyword.span.end, by.span.start) !== ' ';
}

export const atClause = (scanner: Scanner): boolean => CLAUSES.includes(scanner.peekWord()?.text.toUpperCase() ?? '');

export const suggestClause = (word: string): string | undefined => didYouMean(word, CLAUSES);

/** Parses one of AS, COMPRESS BY, SERIALIZE BY and SECURE BY. */
export function parseClause(scanner: Scanner, syntax: OptionsSyntax): void {
  const { options, words } = syntax;
  const keyword = scanner.word('an option');
  switch (keyword.text.toUpperCase()) {
    case 'AS':
      if (options.name) throw givenTwice('a name', keyword);
      if (Object.keys(options).length > 0) {
        const label = 'move it before the other options';
        throw new ScriptError('hint.syntax', 'AS comes right after the columns', { span: keyword.span, label });
      }
      words.name = parseIdentifier(scanner, 'name for a group');
      options.name = words.name.text;
      break;
    case 'COMPRESS':
      parseBy(scanner, keyword, syntax, options.compressor);
      words.compressor = scanner.word('a compressor');
      options.compressor = choose(words.compressor, 'compressor', COMPRESSORS);
      syntax.isOddlySpelt ||= words.compressor.text !== options.compressor;
      break;
    case 'SERIALIZE':
      parseBy(scanner, keyword, syntax, options.serializer);
      words.serializer = scanner.word('a serializer');
      options.serializer = choose(words.serializer, 'serializer', SERIALIZERS);
      break;
    default:
      parseBy(scanner, keyword, syntax, options.security);
      options.security = parseSecurity(scanner, syntax);
  }
}

export const printPermission = (perm: number): string => perm.toString(8).padStart(3, '0');

export function printSecurity({ uid, gid, perm }: Security): string {
  const parts = [uid && `uid:${uid}`, gid && `gid:${gid}`, perm !== undefined && `perm:${printPermission(perm)}`];
  return parts.filter(Boolean).join(' ');
}

export function printOptions({ name, compressor, serializer, security }: GroupOptions): string {
  const clauses = [
    name && `AS ${name}`,
    compressor && `COMPRESS BY ${compressor}`,
    serializer && `SERIALIZE BY ${serializer}`,
    security && `SECURE BY ${printSecurity(security)}`,
  ];
  return clauses.filter(Boolean).join(' ');
}

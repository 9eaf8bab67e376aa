import type { SourceText, Span } from '../../diagnostics/diagnostic.ts';
import { ScriptError } from '../../diagnostics/errors.ts';
import { nearestName } from '../../diagnostics/suggest.ts';

export interface Token {
  /** A `name` is in backquotes, and so is never a keyword. */
  kind: 'word' | 'name' | 'string' | 'mark' | 'end';
  /** Without quotes, and with escapes undone. */
  text: string;
  span: Span;
}

const BLANK = /\s+|--[^\r\n]*/y;
const WORD = /[\p{L}\p{N}_]+/uy;
const ESCAPES: Record<string, string> = { '0': '\0', b: '\b', n: '\n', r: '\r', t: '\t', Z: '\x1a' };

function undoEscapes(text: string): string {
  return text.replace(/\\(?:([0-3][0-7]{2})|u([0-9a-fA-F]{4})|(.))/gs, (_, octal, hex, char) =>
    char ? (ESCAPES[char] ?? char) : String.fromCharCode(Number.parseInt(octal ?? hex, octal ? 8 : 16)),
  );
}

export function syntaxError(message: string, span: Span, label?: string): ScriptError {
  return new ScriptError('catalog.syntax', message, { span, label });
}

/** Reads HiveQL's words, strings and marks, one ahead. */
export class Tokens {
  current: Token;
  private readonly source: SourceText;
  private previousEnd = 0;
  /** The keywords that were tried at this token, for "did you mean". */
  private tried: string[] = [];

  constructor(source: SourceText) {
    this.source = source;
    this.current = this.scan(0);
  }

  next(): Token {
    const token = this.current;
    this.previousEnd = token.span.end;
    this.current = this.scan(token.span.end);
    this.tried = [];
    return token;
  }

  /** Whether the current token is this mark, or this upper-case keyword in any letter case. */
  at(expected: string): boolean {
    this.tried.push(expected);
    const { kind, text } = this.current;
    return (kind === 'word' || kind === 'mark') && text.toUpperCase() === expected;
  }

  /** Takes a phrase such as "IF NOT EXISTS". Once its first word is there, the rest must follow. */
  take(phrase: string): boolean {
    const [first, ...rest] = phrase.split(' ');
    if (!this.at(first)) return false;
    this.next();
    for (const word of rest) this.expect(word);
    return true;
  }

  expect(phrase: string): void {
    if (!this.take(phrase)) throw this.unexpected(/^\w/.test(phrase) ? phrase : `"${phrase}"`);
  }

  name(what: string): Token {
    if (this.current.kind === 'word' || this.current.kind === 'name') return this.next();
    throw this.unexpected(what);
  }

  string(what: string): Token {
    if (this.current.kind === 'string') return this.next();
    throw this.unexpected(`${what} in quotes`);
  }

  /** One or more items between two marks, with commas between them. */
  list<T>(open: string, close: string, item: () => T): T[] {
    this.expect(open);
    const items = [item()];
    while (this.take(',')) items.push(item());
    if (!this.take(close)) throw this.unexpected(`"," or "${close}"`);
    return items;
  }

  spanFrom({ span }: Token): Span {
    return { ...span, end: this.previousEnd };
  }

  unexpected(expected: string): ScriptError {
    const { kind, text, span } = this.current;
    const found = kind === 'end' ? 'the end' : kind === 'string' ? `'${text}'` : `"${text}"`;
    const keyword = kind === 'word' ? nearestName(text, this.tried) : undefined;
    const curly = /^[‘’“”]/.test(text) ? "this is a curly quote; write a straight one: '" : undefined;
    return syntaxError(`expected ${expected}, but found ${found}`, span, keyword ? `did you mean ${keyword}?` : curly);
  }

  private scan(from: number): Token {
    const { source } = this;
    const start = this.skipBlanks(from);
    const token = (kind: Token['kind'], text: string, length = text.length): Token => {
      return { kind, text, span: { source, start, end: start + length } };
    };
    if (start === source.text.length) return token('end', '');
    const char = String.fromCodePoint(source.text.codePointAt(start) ?? 0);
    if (`'"\``.includes(char)) {
      const inner = source.text.slice(start + 1, this.closingQuote(start));
      return char === '`'
        ? token('name', inner, inner.length + 2)
        : token('string', undoEscapes(inner), inner.length + 2);
    }
    WORD.lastIndex = start;
    const word = WORD.exec(source.text)?.[0];
    return word ? token('word', word) : token('mark', char);
  }

  private closingQuote(start: number): number {
    const { text } = this.source;
    for (let at = start + 1; at < text.length; at += text[at] === '\\' ? 2 : 1) {
      if (text[at] === text[start]) return at;
    }
    throw syntaxError('this quote is never closed', { source: this.source, start, end: start + 1 });
  }

  private skipBlanks(from: number): number {
    const { text } = this.source;
    for (let at = from; ; ) {
      BLANK.lastIndex = at;
      if (BLANK.test(text)) at = BLANK.lastIndex;
      else if (!text.startsWith('/*', at)) return at;
      else if (text.includes('*/', at + 2)) at = text.indexOf('*/', at + 2) + 2;
      else throw syntaxError('this comment is never closed', { source: this.source, start: at, end: at + 2 });
    }
  }
}

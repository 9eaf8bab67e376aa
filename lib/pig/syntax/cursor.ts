import type { Span } from '../../diagnostics/diagnostic.ts';
import { ScriptError } from '../../diagnostics/errors.ts';
import { didYouMean } from '../../diagnostics/suggest.ts';
import { checkLimit } from '../limits.ts';
import type { Name } from './ast.ts';
import { RESERVED } from './keywords.ts';
import { readToken, type Token } from './lexer.ts';
import { describeToken, habitHelp, type Mistake, strayMistake } from './mistakes.ts';
import { applyEdits, type Edit, type ScriptText } from './script-text.ts';

/** How a name is used: as the relation that a statement defines, as one that it reads, or as a field. */
export type Role = 'defined' | 'relation' | 'field';

/** Renames what is private to one call of a macro. */
export type Mask = (name: string, role: Role, pasted: boolean) => string;

/** A parser's place in a script. Tokens are read on demand, since commands have words of their own. */
export class Cursor {
  readonly script: ScriptText;
  token: Token;
  /** Where the last token that was taken ends. */
  end = 0;
  /** The functions that have been called, so that they can be loaded before the checker needs them. */
  readonly callees: Name[] = [];
  private readonly mask?: Mask;
  private renames: Edit[] = [];
  /** The keywords that were looked for at this token, one of which it may be a slip for. */
  private tried: string[] = [];
  private depth = 0;

  constructor(script: ScriptText, mask?: Mask) {
    this.script = script;
    this.mask = mask;
    this.token = readToken(script.text, 0);
  }

  after(token: Token = this.token): Token {
    return readToken(this.script.text, token.end);
  }

  skipTo(offset: number): void {
    this.end = offset;
    this.token = readToken(this.script.text, offset);
    this.tried = [];
  }

  take(): Token {
    const { token } = this;
    this.skipTo(token.end);
    return token;
  }

  at(key: string): boolean {
    this.tried.push(key);
    return this.token.key === key;
  }

  accept(key: string): boolean {
    return this.at(key) && Boolean(this.take());
  }

  expect(key: string): Token {
    return this.at(key) ? this.take() : this.unexpected(/^\w/.test(key) ? key : `"${key}"`);
  }

  /** One or more items with commas between them. */
  list<Item>(parse: (cursor: Cursor) => Item): Item[] {
    const items = [parse(this)];
    while (this.accept(',')) items.push(parse(this));
    return items;
  }

  /** Any number of items between brackets. */
  bracketed<Item>(open: string, close: string, parse: (cursor: Cursor) => Item): Item[] {
    this.expect(open);
    const items = this.at(close) ? [] : this.list(parse);
    if (!this.accept(close)) this.unexpected(`"," or "${close}"`);
    return items;
  }

  /** Parses something that may hold more of its own kind. */
  nested<Result>(parse: (cursor: Cursor) => Result): Result {
    checkLimit('nesting', ++this.depth, this.spanOf(this.token));
    const result = parse(this);
    this.depth--;
    return result;
  }

  atName(): boolean {
    return this.token.kind === 'word' && !RESERVED.has(this.token.key);
  }

  /** `what` completes "expected …". */
  name(what: string): Name {
    const { token } = this;
    if (token.kind === 'word' && RESERVED.has(token.key)) {
      this.fail({
        message: `"${token.text}" is a reserved word, so it cannot be ${what}`,
        label: `use another, such as "${token.text}_1"`,
      });
    }
    return this.word(what);
  }

  /** Any word, even a reserved one. */
  word(what: string): Name {
    const { token } = this;
    if (token.kind !== 'word') this.unexpected(what);
    return { text: this.take().text, span: this.spanOf(token) };
  }

  /** The name as the macro that is being expanded has it. */
  masked(token: Pick<Token, 'text' | 'start' | 'end'>, role: Role): string {
    const text = this.mask?.(token.text, role, this.script.isPasted(token.start)) ?? token.text;
    if (text !== token.text) this.renames.push({ start: token.start, end: token.end, text });
    return text;
  }

  /** The text from `start` to here, with its names masked. */
  takeText(start: number): string {
    const renames = this.renames.sort((a, b) => a.start - b.start);
    this.renames = [];
    return applyEdits(this.script.text, renames, start, this.end);
  }

  spanOf({ start, end }: Pick<Token, 'start' | 'end'>): Span {
    return this.script.spanOf(start, end);
  }

  spanFrom({ start }: Pick<Token, 'start'>): Span {
    return this.script.spanOf(start, this.end);
  }

  onNewLine(): boolean {
    return /[\r\n]/.test(this.script.text.slice(this.end, this.token.start));
  }

  fail({ message, ...details }: Mistake, span: Span = this.spanOf(this.token)): never {
    throw new ScriptError('pig.syntax', message, { span, ...details });
  }

  unexpected(expected: string, help = habitHelp(this.token)): never {
    const { token } = this;
    if (token.kind === 'stray') this.fail(strayMistake(token));
    const label =
      token.kind === 'word' && !RESERVED.has(token.key)
        ? didYouMean(
            token.key,
            this.tried.filter((key) => key.length > 1),
          )
        : undefined;
    const span = token.kind === 'end' ? this.spanOf({ start: this.end, end: this.end }) : undefined;
    return this.fail(
      { message: `expected ${expected}, but found ${describeToken(token)}`, label: help ? undefined : label, help },
      span,
    );
  }
}

export interface Token {
  /** A `stray` is text that starts no token. It is an error only once the parser reaches it. */
  kind: 'word' | 'number' | 'string' | 'position' | 'shell' | 'symbol' | 'stray' | 'end';
  text: string;
  /** A word in upper case, or a symbol; empty for the rest. */
  key: string;
  start: number;
  end: number;
}

const BLANK = /\s+|(?:--|#!)[^\r\n]*|\/\*[\s\S]*?\*\//y;

const PATTERNS: [Token['kind'], RegExp][] = [
  ['word', /[A-Za-z_]\w*(?:::[A-Za-z_]\w*)*/y],
  ['number', /(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?(?:bi|bd|l|f)?/iy],
  ['stray', /\/\*[\s\S]*|"[^"\n]*"?|[\u2018\u2019\u201c\u201d][^\u2018\u2019\u201c\u201d'"\n]*[^\n]?|&&|\|\||<>/y],
  ['symbol', /[=!<>]=|=>|\.\.|\\[a-z]+|[-+*/%<>=?:;,.#@&$(){}[\]]/iy],
  ['string', /'[^'\\]*(?:\\[\s\S][^'\\]*)*'/y],
  ['shell', /`[^`]*`/y],
  ['stray', /['`][^\r\n]*|[\s\S]/uy],
];

const POSITION = /\$\d+/y;

export function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

/** The first token at or after `offset`. */
export function readToken(script: string, offset: number): Token {
  let start = offset;
  for (let blank = matchAt(BLANK, script, start); blank; blank = matchAt(BLANK, script, start)) start += blank.length;
  const token = (kind: Token['kind'], text: string): Token => {
    const key = kind === 'word' || kind === 'symbol' ? text.toUpperCase() : '';
    return { kind, text, key, start, end: start + text.length };
  };
  const position = matchAt(POSITION, script, start);
  if (position) return token('position', position);
  for (const [kind, pattern] of PATTERNS) {
    const text = matchAt(pattern, script, start);
    if (text) return token(kind, text);
  }
  return token('end', '');
}

/** The brace that closes a block whose content starts at `offset`, or the end of the script. */
export function closingBrace(script: string, offset: number): Token {
  let token = readToken(script, offset);
  for (let depth = 1; token.kind !== 'end'; token = readToken(script, token.end)) {
    if (token.key === '{') depth++;
    if (token.key === '}' && --depth === 0) break;
  }
  return token;
}

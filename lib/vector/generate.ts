const MAX_CACHED = 2000;

const cache = new Map<string, unknown>();

/**
 * The value that the generated function body `source` returns, with `bindings` in scope. The same
 * source gives the same value, which keeps its compiled code warm, so its bindings must never vary.
 * Users' text must never be part of the source.
 */
export function generated<T>(source: string, bindings: Record<string, unknown> = {}): T {
  if (!cache.has(source)) {
    if (cache.size === MAX_CACHED) cache.clear();
    cache.set(source, new Function(...Object.keys(bindings), `'use strict'; ${source}`)(...Object.values(bindings)));
  }
  return cache.get(source) as T;
}

/** `count` pieces of code. */
export function repeated(count: number, piece: (i: number) => string, separator = ' '): string {
  return Array.from({ length: count }, (_, i) => piece(i)).join(separator);
}

/** Runs over `count` rows, and returns the last value of `carry`. */
export type RowLoop<Args extends unknown[]> = (count: number, ...args: Args) => number;

const BLOCK_ROWS = 1024;

/**
 * The fastest form of a simple loop. `body` is statements over the row `i`, the `parameters`, and
 * an integer `carry` that starts at 0. It runs four rows a turn, since a loop's own checks cost as
 * much as a short body; and a block of rows a call, so that V8 compiles it early and only once.
 */
export function generatedLoop<Args extends unknown[]>(
  name: string,
  parameters: string,
  body: string,
  bindings?: Record<string, unknown>,
): RowLoop<Args> {
  const source = `function ${name}(first, end, carry, ${parameters}) {
    let next = first;
    for (; next < end - 4; next = (next + 4) | 0) {
      ${repeated(4, (k) => `{ const i = (next + ${k}) | 0; ${body} }`, '\n      ')}
    }
    for (let i = next; i < end; i++) { ${body} }
    return carry;
  }
  return (count, ${parameters}) => {
    let carry = 0;
    for (let first = 0; first < count; first += ${BLOCK_ROWS}) {
      carry = ${name}(first, Math.min(count, first + ${BLOCK_ROWS}), carry, ${parameters});
    }
    return carry;
  };`;
  return generated(source, bindings);
}

/** A `generatedLoop` with a fixed body, made on first use. Each parameter should always get the same class of value. */
export function rowLoop<Args extends unknown[]>(name: string, parameters: string, body: string): RowLoop<Args> {
  let loop: RowLoop<Args> | undefined;
  return (count, ...args) => {
    loop ??= generatedLoop(name, parameters, body);
    return loop(count, ...args);
  };
}

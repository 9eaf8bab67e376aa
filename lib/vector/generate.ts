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

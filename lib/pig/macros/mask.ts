import type { Mask } from '../syntax/cursor.ts';

/**
 * Gives a macro's own aliases names that no caller has, as Pig does. `outer` holds the arguments and
 * results, which keep their names, unless the body has itself defined one that is spelt the same.
 */
export function maskAliases(outer: ReadonlySet<string>, rename: (alias: string) => string): Mask {
  const own = new Set<string>();
  return (name, role, pasted) => {
    if (role === 'field') {
      const isOwn = (part: string, i: number): boolean => own.has(part) && !(pasted && i === 0 && outer.has(part));
      return name
        .split('::')
        .map((part, i) => (isOwn(part, i) ? rename(part) : part))
        .join('::');
    }
    if (name === '@' || (outer.has(name) && (pasted || (role === 'relation' && !own.has(name))))) return name;
    own.add(name);
    return rename(name);
  };
}

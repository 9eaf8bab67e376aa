/** Keys may come from the data, so the memory that they take must be bounded. */
const MAX_REMEMBERED = 1024;

/** `make`, run once for each key, as for compiling a pattern. Asking for the last key again costs one comparison. */
export function remembering<T, Key = string>(make: (key: Key) => T): (key: Key) => T {
  const made = new Map<Key, T>();
  let lastKey: Key | undefined;
  let last: T;
  return (key) => {
    if (key === lastKey) return last;
    if (!made.has(key)) {
      if (made.size === MAX_REMEMBERED) made.clear();
      made.set(key, make(key));
    }
    lastKey = key;
    last = made.get(key) as T;
    return last;
  };
}

type Maker = <T>(names: string[], columns: T[][], length: number) => Record<string, T>[];

/** Past this, V8 keeps an object as a hash table whichever way it is made. */
const MAX_LITERAL_FIELDS = 100;
const MAX_MAKERS = 256;

/** One for each list of names, so that each sees a single shape of object. */
const makers = new Map<string, Maker>();

/** The names reach the code as values, never as source. A computed key also keeps `__proto__` an ordinary property. */
function generateMaker(width: number): Maker {
  const each = (print: (i: number) => string): string => Array.from({ length: width }, (_, i) => print(i)).join(', ');
  const source = `
    const [${each((i) => `name${i}`)}] = names, [${each((i) => `column${i}`)}] = columns;
    const objects = new Array(length);
    for (let row = 0; row < length; row++) objects[row] = { ${each((i) => `[name${i}]: column${i}[row]`)} };
    return objects; // maker ${makers.size}`;
  return new Function('names', 'columns', 'length', source) as Maker;
}

/** An object for each row of the columns. */
export function objectsOf<T>(names: string[], columns: T[][], length: number): Record<string, T>[] {
  if (names.length > MAX_LITERAL_FIELDS) {
    return Array.from({ length }, (_, row) => Object.fromEntries(names.map((name, i) => [name, columns[i][row]])));
  }
  const key = JSON.stringify(names);
  if (makers.size > MAX_MAKERS) makers.clear();
  const maker = makers.get(key) ?? generateMaker(names.length);
  makers.set(key, maker);
  return maker(names, columns, length);
}

/** A URL's scheme and authority. One letter before a colon is a Windows drive. */
const ORIGIN = /^([a-z][a-z0-9+.-]+):\/\/[^/?#]*/i;

/** The file by which a folder is known to be a table. */
export const TABLE_MARK = '.btschema';

export function schemeOf(path: string): string | undefined {
  return ORIGIN.exec(path)?.[1].toLowerCase();
}

export function isWebUrl(path: string): boolean {
  return /^https?:\/\//i.test(path);
}

export interface PathParts {
  /** Empty unless the path is a URL. */
  origin: string;
  route: string;
  /** Only a web address has one. It stays at the end, since it may sign every request. */
  query: string;
}

export function splitPath(path: string): PathParts {
  const origin = ORIGIN.exec(path)?.[0] ?? '';
  const queryStart = isWebUrl(path) && path.includes('?') ? path.indexOf('?') : path.length;
  return { origin, route: path.slice(origin.length, queryStart), query: path.slice(queryStart) };
}

function withoutFinalSlashes(route: string): string {
  let end = route.length;
  while (end > 0 && route[end - 1] === '/') end--;
  return route.slice(0, end);
}

export function joinPath(...parts: string[]): string {
  const [first = '', ...rest] = parts.filter((part) => part !== '');
  if (rest.length === 0) return first;
  const { origin, route, query } = splitPath(first);
  const tail = rest.join('/').replace(/^\/+/, '');
  if (route === '.') return tail;
  return `${origin}${withoutFinalSlashes(route)}/${tail}${query}`;
}

/** The parent of a bare name is ".", and a root is its own parent. */
export function parentOf(path: string): string {
  const { origin, route, query } = splitPath(path);
  const slash = withoutFinalSlashes(route).lastIndexOf('/');
  if (slash > 0) return origin + route.slice(0, slash) + query;
  return origin !== '' || route.startsWith('/') ? `${origin}/${query}` : '.';
}

export function baseName(path: string): string {
  const route = withoutFinalSlashes(splitPath(path).route);
  return route.slice(route.lastIndexOf('/') + 1);
}

/** Hadoop's rule for names that hold no data. */
export function isHidden(name: string): boolean {
  return name.startsWith('.') || name.startsWith('_');
}

/** An absolute path or URL without ".", ".." or repeated slashes. */
export function resolvePath(cwd: string, path: string): string {
  // Every call on a file comes through here, mostly with a path that needs no cleaning.
  const joined = path.startsWith('/') ? path : `${cwd}/${path}`;
  if (!/^[^/]|:|\/\.{0,2}(\/|$)/.test(joined)) return joined;
  const plain = path.replace(/^file:(\/\/(localhost)?(?=\/))?/i, '').replace(/^hdfs:\/(?!\/)/i, 'hdfs:///');
  const isAbsolute = /^(\/|[a-z]:[\\/])/i.test(plain) || ORIGIN.test(plain);
  const { origin, route, query } = splitPath(isAbsolute ? plain : joinPath(cwd, plain));
  const names: string[] = [];
  for (const name of route.split('/')) {
    if (name === '..') names.pop();
    else if (name !== '' && name !== '.') names.push(name);
  }
  return origin + (origin !== '' || route.startsWith('/') ? '/' : '') + names.join('/') + query;
}

/** Both must be resolved. */
export function isInside(folder: string, path: string): boolean {
  const [outer, inner] = [splitPath(folder), splitPath(path)];
  return outer.origin === inner.origin && `${inner.route}/`.startsWith(`${withoutFinalSlashes(outer.route)}/`);
}

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

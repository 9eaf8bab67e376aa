import type { FileSettings } from './file-system.ts';
import { joinPath, resolvePath, schemeOf, splitPath } from './paths.ts';

/** What follows `prefix`, if the path is that folder or lies inside it. */
function restAfter(prefix: string, path: string): string | undefined {
  // A bare scheme, such as "hdfs://", stands for every server.
  if (prefix.endsWith('://')) return path.startsWith(prefix) ? splitPath(path).route : undefined;
  const folder = resolvePath('/', prefix).replace(/\/$/, '');
  return path === folder || path.startsWith(`${folder}/`) ? path.slice(folder.length) : undefined;
}

function mounted(path: string, { cwd, mounts }: FileSettings): string | undefined {
  for (const prefix of Object.keys(mounts).sort((a, b) => b.length - a.length)) {
    const rest = restAfter(prefix, path);
    if (rest !== undefined) return resolvePath(cwd, joinPath(mounts[prefix], rest));
  }
  return undefined;
}

/** Where a path leads: an absolute local path, or a URL. The longest mounted prefix wins. */
export function locatePath(path: string, settings: FileSettings): string {
  const resolved = resolvePath(settings.cwd, path);
  // Mounts stand in for a cluster's folders, so "/" must not capture paths that are local by their form.
  const isLocal = !path.startsWith('/') && (schemeOf(resolved) ?? 'file') === 'file';
  if (isLocal) return resolved;
  // Scripts write a cluster's path with and without the server's name.
  const route = schemeOf(resolved) === 'hdfs' ? splitPath(resolved).route : undefined;
  return mounted(resolved, settings) ?? (route && mounted(route, settings)) ?? resolved;
}

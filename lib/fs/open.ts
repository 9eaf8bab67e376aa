import { platform } from '#platform';
import { FileError } from '../diagnostics/errors.ts';
import type { FileSettings, FileSystem } from './file-system.ts';
import { locatePath } from './mounts.ts';
import { schemeOf, splitPath } from './paths.ts';
import { routedFileSystem } from './routed.ts';

export function fileSettings({ cwd, mounts, properties }: Partial<FileSettings> = {}): FileSettings {
  return { cwd: cwd ?? platform.cwd(), mounts: mounts ?? {}, properties: properties ?? {} };
}

/** The absolute path on this machine, for code that must hand it to another program; undefined if it is remote. */
export function localPath(path: string, settings?: Partial<FileSettings>): string | undefined {
  const located = locatePath(path, fileSettings(settings));
  return schemeOf(located) === undefined ? located : undefined;
}

function unsupported(path: string, located: string): FileError {
  return new FileError(
    'file.scheme',
    `cannot open "${path}": ${schemeOf(located) ?? 'local'} paths are not supported`,
    {
      help: `copy the files to a local folder and add --mount ${splitPath(located).origin}=FOLDER`,
    },
  );
}

/** One file system for relative, mounted, zipped and remote paths. */
export function openFileSystem(given?: Partial<FileSettings>): FileSystem {
  const settings = fileSettings(given);
  const local = platform.localFileSystem((path) => locatePath(path, settings));
  return routedFileSystem(async (path) => {
    const located = locatePath(path, settings);
    if (local && schemeOf(located) === undefined) return local;
    throw unsupported(path, located);
  });
}

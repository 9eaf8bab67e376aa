import type { SourceText, Span } from '../../diagnostics/diagnostic.ts';
import { locate } from '../../diagnostics/errors.ts';
import type { FileSystem } from '../../fs/file-system.ts';
import { expandPaths } from '../../fs/glob.ts';
import { readFile } from '../../fs/whole-file.ts';

/** Notepad and PowerShell save UTF-16, with a byte-order mark. */
export function decodeScript(bytes: Uint8Array): string {
  const mark = (bytes[0] << 8) | bytes[1];
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
}

/** Reads a script, a macro file or a parameter file. */
export async function readSource(
  fs: FileSystem,
  { text: path, span }: { text: string; span?: Span },
): Promise<SourceText> {
  try {
    // For a missing file this fails with a near miss.
    if (!(await fs.stat(path))) await expandPaths(fs, path);
    return { name: path, text: decodeScript(await readFile(fs, path)) };
  } catch (error) {
    throw locate(error, span);
  }
}

import fs from 'node:fs';
import path from 'node:path';
import { ZebraError } from '../../lib/diagnostics/errors.ts';
import { renderDiagnostic } from '../../lib/diagnostics/render.ts';
import { PigSession } from '../../lib/pig/session.ts';

/** A session in a folder with some files. `run` gives what a text prints, or its error as users see it. */
export function sessionIn(cwd: string, files: Record<string, string>, options = {}) {
  const write = (name: string, text: string) => fs.writeFileSync(path.join(cwd, name), text);
  for (const [name, text] of Object.entries(files)) write(name, text);
  const session = new PigSession({ cwd, ...options });
  async function run(text: string, listener = {}): Promise<string> {
    const printed: Buffer[] = [];
    try {
      await session.run(text, { onOutput: (bytes) => void printed.push(Buffer.from(bytes)), ...listener });
    } catch (error) {
      if (!(error instanceof ZebraError)) throw error;
      return renderDiagnostic(error.diagnostic).replaceAll(`${cwd}/`, '');
    }
    return Buffer.concat(printed).toString().replaceAll(`${cwd}/`, '').trimEnd();
  }
  return { session, run, write };
}

import { runCommandLine } from '../../cli/shell/command-line.ts';
import { renderDiagnostic } from '../../lib/diagnostics/render.ts';

/** Runs `zebra pig` in this process, in a folder. */
export async function zebraPig(folder: string, args: string[]) {
  const [output, messages] = [[] as Buffer[], [] as string[]];
  const before = process.cwd();
  process.chdir(folder);
  const status = await runCommandLine(['pig', ...args], {
    columns: undefined,
    write: (data) => output.push(Buffer.from(data)),
    note: (line) => messages.push(`${line}\n`),
    report: (diagnostic) => messages.push(`${renderDiagnostic(diagnostic)}\n`),
    onProgress: () => {},
    interruptible: (work) => work(new AbortController().signal),
  }).finally(() => process.chdir(before));
  return { status, stdout: Buffer.concat(output).toString(), stderr: messages.join('').replaceAll(folder, '.') };
}

import { zebra } from '../cli/zebra.ts';

/** Runs `zebra pig` in this process, in a folder. */
export async function zebraPig(folder: string, args: string[]) {
  const before = process.cwd();
  process.chdir(folder);
  const outcome = await zebra(['pig', ...args]).finally(() => process.chdir(before));
  return { ...outcome, stderr: outcome.stderr.replaceAll(folder, '.') };
}

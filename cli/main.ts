import { runCommandLine } from './shell/command-line.ts';
import { reportFailure } from './shell/failure.ts';
import { processTerminal } from './shell/process-terminal.ts';

export async function main(): Promise<void> {
  const terminal = processTerminal();
  process.on('uncaughtException', (error) => process.exit(reportFailure(error, terminal)));
  // Output is written synchronously, so there is nothing to wait for, and idle threads need not wind down.
  process.exit(await runCommandLine(process.argv.slice(2), terminal));
}

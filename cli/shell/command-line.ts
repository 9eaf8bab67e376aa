import { UsageError } from '../../lib/diagnostics/errors.ts';
import { didYouMean } from '../../lib/diagnostics/suggest.ts';
import { COMMANDS } from '../commands.ts';
import { parseArguments } from './arguments.ts';
import { reportFailure, STATUS } from './failure.ts';
import type { Terminal } from './terminal.ts';

/** What yargs answers in place of a command. */
const QUESTIONS = new Set(['help', '--help', '-h', '--version']);

async function answer(args: string[], terminal: Terminal): Promise<number> {
  const { askYargs } = await import('./help.ts');
  terminal.write(`${await askYargs(args, terminal.columns)}\n`);
  return STATUS.success;
}

async function dispatch([name, ...args]: string[], terminal: Terminal): Promise<number> {
  if (name === undefined) {
    const { askYargs } = await import('./help.ts');
    terminal.note(await askYargs(['--help'], terminal.columns));
    return STATUS.usage;
  }
  if (name === '--get-yargs-completions') {
    const { completionsOf } = await import('./help.ts');
    terminal.write(`${(await completionsOf(args.slice(1))).join('\n')}\n`);
    return STATUS.success;
  }
  if (QUESTIONS.has(name)) return answer(name === 'help' ? [...args, '--help'] : [name, ...args], terminal);
  const load = COMMANDS.get(name);
  if (!load) {
    const help = didYouMean(name, COMMANDS.keys()) ?? `the commands are ${[...COMMANDS.keys()].join(', ')}`;
    throw new UsageError('usage.unknown-command', `no command named "${name}"`, { help });
  }
  const { command } = await load();
  const flags = parseArguments(name, command, args);
  if (flags === 'help') return answer([name, '--help'], terminal);
  return (await command.run(flags as never, terminal)) === 'failed' ? STATUS.failure : STATUS.success;
}

/** Runs the words after `zebra`, and gives the exit status. */
export function runCommandLine(args: string[], terminal: Terminal): Promise<number> {
  return dispatch(args, terminal).catch((error) => reportFailure(error, terminal));
}

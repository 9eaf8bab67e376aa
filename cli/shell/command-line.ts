import { UsageError } from '../../lib/diagnostics/errors.ts';
import { printable } from '../../lib/diagnostics/render.ts';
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

function adviceOn(word: string): string {
  if (/^(-v|-V|-?version)$/.test(word)) return 'write zebra --version';
  if (word.startsWith('-')) return 'flags go after the command, as in zebra cat visits --limit 5';
  if (word.endsWith('.pig')) return `to run the script, write zebra pig ${word}`;
  return didYouMean(word, COMMANDS.keys()) ?? `the commands are ${[...COMMANDS.keys()].join(', ')}`;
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
  if (!load) throw new UsageError('usage.unknown-command', `no command named "${name}"`, { help: adviceOn(name) });
  const { command } = await load();
  const flags = parseArguments(name, command, args);
  if (flags === 'help') return answer([name, '--help'], terminal);
  return (await command.run(flags as never, terminal)) === 'failed' ? STATUS.failure : STATUS.success;
}

/** Results hold strangers' text, so no command may send a control character to a screen. A pipe gets every byte. */
function withoutEscapes(terminal: Terminal): Terminal {
  if (terminal.columns === undefined) return terminal;
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const textOf = (output: string | Uint8Array): string =>
    typeof output === 'string' ? output : decoder.decode(output, { stream: true });
  return { ...terminal, write: (output) => terminal.write(printable(textOf(output))) };
}

/** Runs the words after `zebra`, and gives the exit status. */
export function runCommandLine(args: string[], terminal: Terminal): Promise<number> {
  return dispatch(args, withoutEscapes(terminal)).catch((error) => reportFailure(error, terminal));
}

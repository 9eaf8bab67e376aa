import type { Parameters } from '../parameters/substitute.ts';
import { readParameterFile, readParameterFlag } from '../parameters/values.ts';
import { Aliases } from '../run/aliases.ts';
import { executeInner, readStatements } from '../run/execute.ts';
import { readSource } from '../run/read-source.ts';
import { Run } from '../run/run.ts';
import { commandRunner } from '../run/shell.ts';
import { copyState } from '../run/state.ts';
import type { Name } from '../syntax/ast.ts';
import { scriptText } from '../syntax/script-text.ts';
import { ANY, type Command, type CommandCall, checkCount, type Flags, readFlags } from './command.ts';

export const PARAMETER_FLAGS = ['-param', '-param_file'];

const USAGE = '[-param NAME=VALUE] [-param_file FILE] SCRIPT';

/** Later files beat earlier ones, and `NAME=VALUE` settings beat them all. */
export async function addParameters(
  files: readonly Partial<Name>[],
  settings: readonly string[],
  parameters: Parameters,
  run: Run,
): Promise<void> {
  for (const { text = '', span } of files)
    await readParameterFile(await readSource(run.fs, { text, span }), parameters, commandRunner(run));
  for (const setting of settings) await readParameterFlag(setting, parameters, commandRunner(run));
}

/** The script sees its caller's parameters, and keeps its own to itself. It may define its macros once more. */
async function runScript(path: Name, flags: Flags['flags'], run: Run): Promise<void> {
  const { state, imported, macrosDefined } = run;
  const { parameters } = state;
  state.parameters = new Map(parameters);
  Object.assign(run, { imported: new Set(), macrosDefined: new Set() });
  try {
    const settings = (flags.get('-param') ?? []).map(({ text }) => text);
    await addParameters(flags.get('-param_file') ?? [], settings, state.parameters, run);
    await executeInner(await readStatements(scriptText(await readSource(run.fs, path)), run), run, path.span);
  } finally {
    state.parameters = parameters;
    Object.assign(run, { imported, macrosDefined });
  }
}

/** Reads a script into a state of its own, and runs nothing. */
export async function checkScript(path: Name, flags: Flags['flags'], caller: Run): Promise<Run> {
  const run = new Run(copyState(caller.state), caller.options, {}, caller.mode === 'inert' ? 'inert' : 'check');
  run.depth = caller.depth;
  await runScript(path, flags, run);
  for (const mistake of run.mistakes) throw mistake;
  return run;
}

async function runShared({ args }: CommandCall, run: Run): Promise<void> {
  const { flags, operands } = readFlags(args, [], PARAMETER_FLAGS);
  checkCount(operands, [1, 1], 'run', USAGE);
  await runScript(operands[0], flags, run);
}

async function runApart({ args }: CommandCall, run: Run): Promise<void> {
  const { flags, operands } = readFlags(args, [], PARAMETER_FLAGS);
  checkCount(operands, [flags.size ? 1 : 0, 1], 'exec', USAGE);
  await run.queue.flush();
  if (operands.length === 0) return;
  const { aliases, macros } = run.state;
  Object.assign(run.state, { aliases: new Aliases(), macros: new Map() });
  try {
    await runScript(operands[0], flags, run);
    await run.queue.flush();
  } finally {
    Object.assign(run.state, { aliases, macros });
  }
}

export const SCRIPT_COMMANDS: Record<string, Command> = {
  run: { usage: USAGE, summary: 'Runs a script that shares these aliases.', takes: [1, ANY], run: runShared },
  exec: {
    usage: `[${USAGE}]`,
    summary: 'Runs the pending STOREs, and then a script with aliases of its own.',
    takes: [0, ANY],
    run: runApart,
  },
};

import type { Terminal } from './shell/terminal.ts';

/** A flag, in yargs' terms. */
export interface Option {
  type: 'boolean' | 'string';
  describe: string;
  /** One letter. */
  alias?: string;
  choices?: readonly string[];
  /** Whether the flag may be given more than once. */
  array?: boolean;
  /** Turns the text into a value, or throws a `UsageError`. `flag` is the flag as typed. */
  coerce?: (text: string, flag: string) => unknown;
  /** Accepted, but left out of the help. */
  hidden?: boolean;
}

export interface Positional {
  describe: string;
  optional?: boolean;
  /** Takes all the remaining arguments. */
  array?: boolean;
}

type Options = Record<string, Option>;
type Positionals = Record<string, Positional>;

type OptionValue<O extends Option> = O extends { coerce: (text: string, flag: string) => infer Value }
  ? Value
  : O extends { choices: readonly (infer Choice)[] }
    ? Choice
    : string;

/** What `run` is given, under the names that the command declared. */
export type Flags<P extends Positionals, O extends Options> = {
  [Name in keyof P]: P[Name] extends { array: true }
    ? string[]
    : P[Name] extends { optional: true }
      ? string | undefined
      : string;
} & {
  [Name in keyof O]: O[Name] extends { type: 'boolean' }
    ? boolean
    : O[Name] extends { array: true }
      ? OptionValue<O[Name]>[]
      : OptionValue<O[Name]> | undefined;
};

/** Flags in, a library call, text out. A command's file exports it as `command`, and commands.ts lists it. */
export interface Command<P extends Positionals = Positionals, O extends Options = Options> {
  /** One line, for the list of commands. */
  summary: string;
  /** Printed at the end of the help. */
  details?: string;
  positionals: P;
  options: O;
  /** Pairs of a command line and what it does. */
  examples: [string, string][];
  /** Rewrites the arguments before they are parsed, for flags in another style, such as `-param`. */
  normalise?(args: string[]): string[];
  /** Fails by throwing a `ZebraError`; or, having reported the problems itself, by giving `'failed'`. */
  run(flags: Flags<P, O>, terminal: Terminal): Promise<'failed' | undefined> | Promise<void>;
}

export function defineCommand<const P extends Positionals, const O extends Options>(command: Command<P, O>): Command {
  return command as unknown as Command;
}

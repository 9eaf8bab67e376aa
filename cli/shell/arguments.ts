import { parseArgs } from 'node:util';
import { UsageError } from '../../lib/diagnostics/errors.ts';
import { didYouMean } from '../../lib/diagnostics/suggest.ts';
import type { Command, Option } from '../command.ts';

// Starting yargs takes as long as a whole short run, so Node splits the words, and yargs does help and completion.

type Values = Record<string, unknown>;

function optionValue(option: Option, flag: string, text: string | undefined): unknown {
  if (option.type === 'boolean') {
    if (text !== undefined) throw new UsageError('usage.bad-value', `${flag} takes no value`);
    return true;
  }
  if (text === undefined)
    throw new UsageError('usage.missing-value', `${flag} needs a value`, { help: option.describe });
  if (option.choices && !option.choices.includes(text)) {
    const help = didYouMean(text, option.choices) ?? `choose from ${option.choices.join(', ')}`;
    throw new UsageError('usage.bad-value', `${flag} cannot be "${text}"`, { help });
  }
  return option.coerce ? option.coerce(text, flag) : text;
}

function positionalValues(name: string, { positionals, examples }: Command, words: string[]): Values {
  const values: Values = {};
  for (const [key, { optional, array }] of Object.entries(positionals)) {
    if (words.length === 0 && !optional) {
      const help = `for example: ${examples[0][0]}`;
      throw new UsageError('usage.missing-argument', `zebra ${name} needs ${key.toUpperCase()}`, { help });
    }
    values[key] = array ? words.splice(0) : words.shift();
  }
  if (words.length > 0) {
    const help = `put quotes around an argument that has spaces or a glob; see zebra ${name} --help`;
    throw new UsageError('usage.extra-argument', `unexpected argument "${words[0]}"`, { help });
  }
  return values;
}

/** The values of a command's arguments and flags, unless the user asked for help. */
export function parseArguments(name: string, command: Command, args: string[]): Values | 'help' {
  const declared = new Map(Object.entries(command.options));
  const options = Object.fromEntries(
    [...declared].map(([key, { type, alias }]) => [key, alias ? { type, short: alias } : { type }]),
  );
  const { tokens, positionals } = parseArgs({
    args: command.normalise?.(args) ?? args,
    options,
    strict: false,
    tokens: true,
  });
  const given = tokens.filter((token) => token.kind === 'option');
  if (given.some((token) => token.name === 'help' || token.name === 'h')) return 'help';

  const values: Values = {};
  for (const [key, { type, array }] of declared) values[key] = array ? [] : type === 'boolean' ? false : undefined;
  for (const { name: key, rawName: flag, value: text, inlineValue } of given) {
    const option = declared.get(key);
    if (!option) {
      const flags = [...declared.keys()].map((known) => `--${known}`);
      const help = didYouMean(flag, flags) ?? `zebra ${name} --help lists the flags`;
      throw new UsageError('usage.unknown-flag', `zebra ${name} has no flag ${flag}`, { help });
    }
    const isNextFlag = !inlineValue && text?.startsWith('--') && declared.has(text.slice(2));
    const value = optionValue(option, flag, isNextFlag ? undefined : text);
    if (option.array) (values[key] as unknown[]).push(value);
    else if (option.type === 'boolean' || values[key] === undefined) values[key] = value;
    else throw new UsageError('usage.repeated-flag', `${flag} is given twice`);
  }
  return { ...values, ...positionalValues(name, command, positionals) };
}

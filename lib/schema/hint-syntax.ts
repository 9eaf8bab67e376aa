import type { Span } from '../diagnostics/diagnostic.ts';
import {
  atClause,
  type GroupOptions,
  type OptionsSyntax,
  parseClause,
  printOptions,
  suggestClause,
} from './hint-options.ts';
import { type Item, parseItem, printItem } from './item.ts';
import type { Problems } from './problems.ts';
import { Scanner } from './scanner.ts';

/** What a storage hint says between two semicolons. */
export interface HintEntry extends OptionsSyntax {
  items: Item[];
  /** Whether it names no columns, and so describes the default group. */
  isDefault: boolean;
  span: Span;
}

function parseItems(scanner: Scanner, items: Item[], problems: Problems): void {
  do {
    const isRead = problems.attempt(() => {
      items.push(parseItem(scanner));
      if (scanner.at(',') || scanner.at(']')) return;
      const label = scanner.at(':') ? 'types belong in the schema' : undefined;
      throw scanner.unexpected('"," or "]"', { label });
    });
    if (!isRead) scanner.skipTo(']', ';');
  } while (scanner.take(','));
  scanner.take(']');
}

function rejectStray(scanner: Scanner, isFirst: boolean): never {
  const word = scanner.peekWord()?.text;
  let label = word && suggestClause(word);
  if (scanner.at('[') || scanner.at(',')) label = 'groups are separated by ";"';
  else if (word && isFirst) label ??= `columns go in brackets, as in "[${word}]"`;
  throw scanner.unexpected(`${isFirst ? '"[", ' : ''}AS, COMPRESS BY, SERIALIZE BY, SECURE BY or ";"`, { label });
}

function parseOptions(scanner: Scanner, entry: HintEntry, problems: Problems): void {
  while (!scanner.atEnd && !scanner.at(';')) {
    const isFirst = scanner.start === entry.span.start;
    const step = (): void => (atClause(scanner) ? parseClause(scanner, entry) : rejectStray(scanner, isFirst));
    if (isFirst && !atClause(scanner)) entry.isDefault = false;
    if (problems.attempt(step)) continue;
    while (scanner.peekWord() && !atClause(scanner)) scanner.word('a word');
    if (!atClause(scanner)) scanner.skipTo(';', '[');
    if (scanner.at('[')) return;
  }
}

function parseEntry(scanner: Scanner, problems: Problems): HintEntry {
  const span = scanner.spanAhead();
  const entry: HintEntry = { items: [], options: {}, words: {}, isOddlySpelt: false, isDefault: true, span };
  if (scanner.take('[') && !scanner.take(']')) {
    entry.isDefault = false;
    parseItems(scanner, entry.items, problems);
  }
  parseOptions(scanner, entry, problems);
  return { ...entry, span: scanner.spanFrom(span.start) };
}

/** Reads as much of a hint as it can, noting each mistake and going on after it. */
export function parseHintEntries(text: string, problems: Problems): HintEntry[] {
  const entries: HintEntry[] = [];
  problems.attempt(() => {
    const scanner = new Scanner({ name: 'storage hint', text }, 'hint.syntax');
    do entries.push(parseEntry(scanner, problems));
    while (!problems.isFull && (scanner.take(';') || scanner.at('[')));
  });
  return entries;
}

/** A group to print: its items as a hint writes them, or none for the default group. */
export interface GroupDescription extends GroupOptions {
  items: string[];
}

export function describeEntry({ items, options }: HintEntry): GroupDescription {
  const texts = items.map(({ name, keys }) =>
    printItem(
      name.text,
      keys?.map(({ text }) => text),
    ),
  );
  return { ...options, items: texts };
}

/** Prints a hint in the one spelling that every reader takes, with the default group last. */
export function printHint(groups: readonly GroupDescription[]): string {
  const named = groups.filter(({ items }) => items.length > 0);
  const rest = groups.filter(({ items }) => items.length === 0);
  const entries = named.map((group) => `[${group.items.join(', ')}] ${printOptions(group)}`.trimEnd());
  return [...entries, ...rest.map(printOptions).filter(Boolean)].join('; ');
}

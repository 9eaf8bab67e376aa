import type { ScriptError } from '../diagnostics/errors.ts';
import { Claims } from './claims.ts';
import type { GroupOptions } from './hint-options.ts';
import { describeEntry, type HintEntry, parseHintEntries, printHint } from './hint-syntax.ts';
import type { ColumnGroup, GroupColumn, Layout } from './layout.ts';
import { Problems } from './problems.ts';
import type { Schema } from './types.ts';

export interface HintOptions {
  /** The text comes from a table's files, where Apache Zebra let through some hints that we refuse. */
  stored?: boolean;
}

export interface HintReading {
  entries: HintEntry[];
  errors: ScriptError[];
  /** Only meaningful if there are no errors. */
  layout: Layout;
}

interface Share {
  columns: GroupColumn[];
  options: GroupOptions;
  isDefault: boolean;
}

function checkOneDefault(entries: HintEntry[], problems: Problems): void {
  const defaults = entries.filter(({ isDefault }) => isDefault);
  const hasEmpty = defaults.some(({ span }) => span.start === span.end);
  for (const { span } of defaults.slice(1)) {
    problems.add('hint.two-defaults', 'the default group is described twice', {
      span,
      label: 'an entry with no columns describes the default group',
      help: hasEmpty ? 'remove the extra ";"' : 'put its options together, with no ";" between them',
    });
  }
}

function checkGroupNames(entries: HintEntry[], problems: Problems): void {
  const taken = new Set<string>();
  for (const { text, span } of entries.flatMap(({ words }) => words.name ?? [])) {
    if (taken.has(text)) {
      problems.add('hint.duplicate-group', `two groups are named "${text}"`, { span, label: 'rename one' });
    }
    taken.add(text);
  }
}

function groupsOf(shares: Share[], claims: Claims): ColumnGroup[] {
  const taken = new Set(shares.map(({ options }) => options.name));
  const digits = String(shares.filter(({ options }) => !options.name).length).length;
  let number = 0;
  const freeName = (): string => {
    let name: string;
    do name = `CG${String(number++).padStart(digits, '0')}`;
    while (taken.has(name));
    return name;
  };
  return shares.map(({ columns, options, isDefault }) => ({
    compressor: 'gz',
    serializer: 'pig',
    ...options,
    name: options.name ?? freeName(),
    columns: columns.map((column) => claims.withKeysElsewhere(column)),
    isDefault,
  }));
}

function textToStore(text: string, entries: HintEntry[]): string {
  const hasOddBlanks = /[^\S \t\r\n]/.test(text);
  const isMisread = entries.some((entry, i) => entry.isOddlySpelt || (entry.isDefault && i < entries.length - 1));
  return hasOddBlanks || isMisread ? printHint(entries.map(describeEntry)) : text;
}

/** Parses and checks a storage hint, gathering every mistake in it. */
export function readStorageHint(text: string, schema: Schema, { stored = false }: HintOptions = {}): HintReading {
  const problems = new Problems();
  const entries = parseHintEntries(text, problems);
  checkOneDefault(entries, problems);
  if (!stored) checkGroupNames(entries, problems);
  const claims = new Claims(schema, problems, stored);
  const shares: Share[] = entries
    .filter(({ isDefault }) => !isDefault)
    .map(({ items, options }, group) => ({ columns: claims.take(items, group), options, isDefault: false }));
  const rest = claims.rest();
  if (rest.length > 0) {
    shares.push({ columns: rest, options: entries.find(({ isDefault }) => isDefault)?.options ?? {}, isDefault: true });
  }
  const layout = { schema, groups: groupsOf(shares, claims), hint: stored ? text : textToStore(text, entries) };
  return { entries, errors: problems.inTextOrder(), layout };
}

/** The column groups that a hint, such as `[id, name]; [tags#{a}] COMPRESS BY lzo`, gives. Errors carry a span. */
export function parseStorageHint(text: string, schema: Schema, options?: HintOptions): Layout {
  const { errors, layout } = readStorageHint(text, schema, options);
  if (errors.length > 0) throw errors[0];
  return layout;
}

import { type Diagnostic, positionOf } from '../lib/diagnostics/diagnostic.ts';
import { UsageError } from '../lib/diagnostics/errors.ts';
import { printPermission, printSecurity } from '../lib/schema/hint-options.ts';
import { printItem } from '../lib/schema/item.ts';
import type { ColumnGroup } from '../lib/schema/layout.ts';
import type { Placement } from '../lib/schema/placements.ts';
import { type HintReview, reviewStorageHint } from '../lib/schema/review.ts';
import { printSchema } from '../lib/schema/schema-string.ts';
import type { Schema } from '../lib/schema/types.ts';
import { defineCommand } from './command.ts';
import { Grid } from './shell/grid.ts';

export const command = defineCommand({
  summary: 'Check a storage hint, and show where it puts each column',
  details: 'The hint and the schema may also be JSON. The exit status is 1 if the hint has errors.',
  positionals: { hint: { describe: 'The storage hint, in quotes' } },
  options: {
    schema: { type: 'string', describe: 'The columns, such as "name:string, age:int"' },
    table: { type: 'string', describe: 'Take the columns from this table' },
    json: { type: 'boolean', describe: 'Print the problems and the groups as JSON' },
  },
  examples: [
    ["zebra hint '[name, age]; [gpa]' --schema 'name:string, age:int, gpa:float'", 'Check a hint against a schema'],
    ["zebra hint '[url] COMPRESS BY lzo' --table visits --json", 'Check a new hint for a table, in CI'],
  ],
  async run({ hint, schema, table, json }, terminal): Promise<'failed' | undefined> {
    const review = await reviewStorageHint(hint, await chooseSchema(schema, table));
    if (json) terminal.write(`${JSON.stringify(reviewAsJson(review), null, 2)}\n`);
    else {
      if (review.valid) terminal.write(await reviewAsText(review, hint));
      for (const diagnostic of review.diagnostics) terminal.report(diagnostic);
    }
    return review.valid ? undefined : 'failed';
  },
});

async function chooseSchema(schema: string | undefined, table: string | undefined): Promise<string | Schema> {
  if (schema !== undefined && table === undefined) return schema;
  if (table === undefined || schema !== undefined) {
    throw new UsageError('usage.missing-argument', 'give either --schema or --table, to say which columns there are');
  }
  const [{ openFileSystem }, { openTableSource }] = [
    await import('../lib/fs/open.ts'),
    await import('../lib/table/source.ts'),
  ];
  return (await openTableSource(openFileSystem(), table)).schema;
}

function groupRow({ name, isDefault, compressor, serializer, security }: ColumnGroup): string[] {
  return [isDefault ? `${name} (default)` : name, compressor, serializer, security ? printSecurity(security) : '-'];
}

function placementRow({ column, key, group, type }: Placement): string[] {
  return [key === null ? `${column} (other keys)` : printItem(column, key ? [key] : undefined), group, type];
}

const gridOf = (...titles: string[]): Grid => new Grid(titles.map((title) => ({ title })));

async function reviewAsText(
  { layout, placements, apacheZebra }: HintReview & { valid: true },
  given: string,
): Promise<string> {
  const notes = [`Apache Zebra: ${apacheZebra.releases ?? 'no release'} can open the table\n`];
  if (layout.hint !== given) notes.unshift(`Stored as: ${layout.hint}\n`);
  return [
    await gridOf('group', 'compressor', 'serializer', 'security').print(layout.groups.map(groupRow)),
    await gridOf('column', 'group', 'type').print(placements.map(placementRow)),
    notes.join(''),
  ].join('\n');
}

function diagnosticAsJson({ span, ...diagnostic }: Diagnostic): object {
  if (!span) return diagnostic;
  const { line, column } = positionOf(span);
  return { ...diagnostic, source: span.source.name, line, column, start: span.start, end: span.end };
}

function groupAsJson({ name, columns, compressor, serializer, security, isDefault }: ColumnGroup): object {
  const perm = security?.perm === undefined ? undefined : printPermission(security.perm);
  return { name, columns: printSchema(columns), compressor, serializer, ...security, perm, isDefault };
}

function reviewAsJson(review: HintReview): object {
  const verdict = { valid: review.valid, diagnostics: review.diagnostics.map(diagnosticAsJson) };
  if (!review.valid) return verdict;
  const { layout, placements, apacheZebra } = review;
  return { ...verdict, hint: layout.hint, groups: layout.groups.map(groupAsJson), placements, apacheZebra };
}

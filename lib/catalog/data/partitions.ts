import type { Span } from '../../diagnostics/diagnostic.ts';
import { ScriptError } from '../../diagnostics/errors.ts';
import { didYouMean } from '../../diagnostics/suggest.ts';
import { type HiveField, printHiveType } from '../../formats/hive-types.ts';
import { parseExactly, parseHiveValue, printHiveValue } from '../../formats/hive-values.ts';
import { NULL_PARTITION, partitionName } from '../../formats/partitioned/partition-names.ts';
import type { Value } from '../../vector/value.ts';
import type { Catalog, Table } from '../catalog.ts';
import { fieldsOf } from '../ddl/types.ts';
import { tableLabel } from '../refusals.ts';

export interface GivenValue {
  column: string;
  /** Absent for a column that is only named. */
  value?: string;
  span?: Span;
}

export const partitionError = (message: string, span?: Span, help?: string): ScriptError =>
  new ScriptError('catalog.partition', message, { span, help });

/** As in Hive, text that is no value of the column's type reads as null. */
export function typedValues(fields: HiveField[], values: string[]): Value[] {
  return values.map((text, i) => (text === NULL_PARTITION ? null : (parseHiveValue(text, fields[i].type) ?? null)));
}

/** One spelling for each value, so that `day=01` from another program and `day=1` are the same partition. */
export function canonicalValues(fields: HiveField[], values: string[]): string[] {
  return typedValues(fields, values).map((value, i) =>
    value === null ? values[i] : printHiveValue(value, fields[i].type),
  );
}

/** The canonical names of the partitions that exist. */
export async function takenNames(catalog: Catalog, table: Table): Promise<Set<string>> {
  const fields = fieldsOf(table, table.partitionColumns);
  return new Set(
    (await catalog.listPartitions(table)).map((values) => partitionName(table, canonicalValues(fields, values))),
  );
}

function checkedValue({ name, type }: HiveField, text: string, span?: Span): string {
  if (text === '') throw partitionError(`the value of the partition column "${name}" is empty`, span);
  if (text === NULL_PARTITION) return text;
  const value = parseExactly(text, type);
  if (value !== undefined) return printHiveValue(value, type);
  throw partitionError(`the partition column "${name}" is ${printHiveType(type)}, which "${text}" is not`, span);
}

/** The canonical value for each partition column, or undefined where none is given. */
export function valuesGiven(table: Table, given: GivenValue[]): (string | undefined)[] {
  const fields = fieldsOf(table, table.partitionColumns);
  const names = fields.map(({ name }) => name);
  const values = new Map<string, string | undefined>();
  for (const { column, value, span } of given) {
    if (names.length === 0) throw partitionError(`${tableLabel(table)} is not partitioned`, span);
    if (!names.includes(column)) {
      const help = didYouMean(column, names) ?? `it is partitioned by ${names.join(', ')}`;
      throw partitionError(`${tableLabel(table)} has no partition column "${column}"`, span, help);
    }
    if (values.has(column)) throw partitionError(`the partition column "${column}" is given twice`, span);
    values.set(column, value === undefined ? value : checkedValue(fields[names.indexOf(column)], value, span));
  }
  return names.map((name) => values.get(name));
}

// From a result and a chart's settings to series of numbers.
import type { Cell, ColumnChoice, Graph, ScatterAxes } from '../../note/note.ts';
import { isNumber, isNumericColumn, type ResultTable } from '../../note/result-table.ts';

export interface Choices {
  keys: ColumnChoice[];
  groups: ColumnChoice[];
  values: ColumnChoice[];
}

export interface Pivot {
  labels: string[];
  series: { label: string; values: (number | null)[] }[];
  /** How many groups were left out. */
  omitted: number;
}

/** More series than this cannot be told apart. */
export const MAX_GROUPS = 40;

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

export const AGGREGATES = new Map<string, (numbers: number[]) => number>([
  ['sum', sum],
  ['count', (numbers) => numbers.length],
  ['avg', (numbers) => sum(numbers) / numbers.length],
  ['min', (numbers) => numbers.reduce((a, b) => Math.min(a, b))],
  ['max', (numbers) => numbers.reduce((a, b) => Math.max(a, b))],
]);

export const choiceOf = ({ names }: ResultTable, index: number): ColumnChoice => ({
  name: names[index],
  index,
  aggr: 'sum',
});

/** A column is found by its name, or, if that has gone, by its position. */
function current({ names }: ResultTable, choice: ColumnChoice | null | undefined): ColumnChoice | undefined {
  if (!choice) return undefined;
  const named = names[choice.index] === choice.name ? choice.index : names.indexOf(choice.name);
  const index = named < 0 ? choice.index : named;
  return index < names.length ? { ...choice, name: names[index], index } : undefined;
}

/** The first column against the first later one that holds numbers; or, with none, how often each value occurs. */
function usualValue(table: ResultTable): ColumnChoice {
  const index = table.names.findIndex((_, i) => i > 0 && isNumericColumn(table, i));
  return index < 0 ? { ...choiceOf(table, 0), aggr: 'count' } : choiceOf(table, index);
}

export function choicesOf(table: ResultTable, { keys, groups, values }: Graph): Choices {
  if (!keys && !groups && !values) return { keys: [choiceOf(table, 0)], groups: [], values: [usualValue(table)] };
  const known = (choices: ColumnChoice[] = []): ColumnChoice[] =>
    choices.flatMap((choice) => current(table, choice) ?? []);
  return { keys: known(keys), groups: known(groups), values: known(values) };
}

export function axesOf(
  table: ResultTable,
  { setting, scatter }: Graph,
): ScatterAxes & Record<'xAxis' | 'yAxis', ColumnChoice> {
  const saved = setting?.scatterChart ?? scatter ?? {};
  return {
    ...saved,
    xAxis: current(table, saved.xAxis) ?? choiceOf(table, 0),
    yAxis: current(table, saved.yAxis) ?? usualValue(table),
    group: current(table, saved.group),
    size: current(table, saved.size),
  };
}

/** In the order of their first rows, so that a query's ORDER BY shows. */
export function rowsBy(rows: Cell[][], columns: ColumnChoice[]): [string, Cell[][]][] {
  const found = new Map<string, [string, Cell[][]]>();
  for (const row of rows) {
    const cells = columns.map(({ index }) => row[index]);
    const identity = JSON.stringify(cells);
    const entry = found.get(identity) ?? [cells.map((cell) => cell ?? 'null').join(', '), []];
    entry[1].push(row);
    found.set(identity, entry);
  }
  return [...found.values()];
}

function aggregate(rows: Cell[][], { index, aggr = 'sum' }: ColumnChoice): number | null {
  const cells = rows.map((row) => row[index]).filter((cell) => cell !== null && (aggr === 'count' || isNumber(cell)));
  return cells.length === 0 ? null : (AGGREGATES.get(aggr) ?? sum)(cells.map(Number));
}

export const valueLabel = ({ name, aggr = 'sum' }: ColumnChoice): string =>
  aggr === 'sum' ? name : `${aggr}(${name})`;

export function pivot({ rows }: ResultTable, { keys, groups, values }: Choices): Pivot {
  const byKey = rowsBy(rows, keys);
  const byGroup = rowsBy(rows, groups);
  const series = byGroup.slice(0, MAX_GROUPS).flatMap(([group, members]) => {
    const inGroup = new Set(members);
    const shares = byKey.map(([, keyed]) => keyed.filter((row) => inGroup.has(row)));
    return values.map((value) => ({
      label: groups.length === 0 ? valueLabel(value) : values.length === 1 ? group : `${group}: ${valueLabel(value)}`,
      values: shares.map((share) => aggregate(share, value)),
    }));
  });
  return { labels: byKey.map(([label]) => label), series, omitted: Math.max(0, byGroup.length - MAX_GROUPS) };
}

// What Chart.js is given for each kind of chart.
import type { ChartConfiguration, ChartDataset, ScaleOptions } from 'chart.js';
import type { Cell, ColumnChoice, Graph } from '../../note/note.ts';
import { isNumber, isNumericColumn, type ResultTable } from '../../note/result-table.ts';
import { colourOf } from '../format.ts';
import { axesOf, type Choices, choicesOf, MAX_GROUPS, pivot, rowsBy, valueLabel } from './pivot.ts';

export interface Drawing {
  type: ChartConfiguration['type'];
  labels?: string[];
  datasets: ChartDataset[];
  scales: Record<string, ScaleOptions>;
  legend: 'top' | 'right' | false;
  /** How many groups were left out. */
  omitted: number;
}

const MAX_MARKED_POINTS = 40;
const MAX_NAMED_KEYS = 16;
const MAX_SLICES_IN_LEGEND = 24;

const titled = (text: string): ScaleOptions => ({ title: { display: text !== '', text } });
const namesOf = (choices: ColumnChoice[]): string => choices.map(({ name }) => name).join(', ');

/** Years are numbers too, and must not read "2,024". */
const PLAIN_NUMBERS = {
  type: 'linear',
  ticks: { format: { useGrouping: 'min2' }, maxRotation: 0 },
};

function keyedScales({ keys, values }: Choices, labels: string[], stacked: boolean, x: object = {}): Drawing['scales'] {
  return {
    x: {
      ...titled(namesOf(keys)),
      stacked,
      grid: { display: false },
      ticks: { autoSkip: labels.length > MAX_NAMED_KEYS },
      ...x,
    },
    y: { ...titled(values.length === 1 ? valueLabel(values[0]) : ''), stacked },
  } as Drawing['scales'];
}

const legendFor = ({ groups, values }: Choices): Drawing['legend'] => (groups.length > 0 || values.length > 1) && 'top';

function bars(table: ResultTable, graph: Graph): Drawing {
  const choices = choicesOf(table, graph);
  const { labels, series, omitted } = pivot(table, choices);
  const datasets = series.map(({ label, values }, i) => ({
    label,
    data: values,
    backgroundColor: colourOf(i),
    borderRadius: 2,
    maxBarThickness: 72,
  }));
  const scales = keyedScales(choices, labels, !!graph.setting?.multiBarChart?.stacked);
  return { type: 'bar', labels, datasets, scales, legend: legendFor(choices), omitted };
}

function lines(table: ResultTable, graph: Graph, isArea: boolean): Drawing {
  const choices = choicesOf(table, graph);
  const { labels, series, omitted } = pivot(table, choices);
  // Numbers keep their distances along the axis.
  const isLinear = labels.length > 1 && labels.every(isNumber);
  const datasets = series.map(({ label, values }, i) => {
    const heights = values.map((value) => (isArea ? (value ?? 0) : value));
    const points = heights.map((y, at) => ({ x: Number(labels[at]), y })).sort((a, b) => a.x - b.x);
    return {
      label,
      data: isLinear ? points : heights,
      borderColor: colourOf(i),
      backgroundColor: `${colourOf(i)}${isArea ? '66' : ''}`,
      borderWidth: 2,
      pointRadius: labels.length > (isArea ? 1 : MAX_MARKED_POINTS) ? 0 : 2.5,
      fill: isArea && 'stack',
      spanGaps: true,
    } as ChartDataset;
  });
  const scales = keyedScales(choices, labels, isArea, isLinear ? { ...PLAIN_NUMBERS, stacked: false } : {});
  if (isArea) Object.assign(scales.y, { beginAtZero: true });
  return { type: 'line', labels: isLinear ? undefined : labels, datasets, scales, legend: legendFor(choices), omitted };
}

function pie(table: ResultTable, graph: Graph): Drawing {
  const { keys, groups, values } = choicesOf(table, graph);
  const { labels, series } = pivot(table, { keys: [...keys, ...groups], groups: [], values });
  const backgroundColor = labels.map((_, i) => colourOf(i));
  const datasets = series.map(({ label, values }) => ({ label, data: values, backgroundColor, borderWidth: 1 }));
  return {
    type: 'pie',
    labels,
    datasets,
    scales: {},
    legend: labels.length <= MAX_SLICES_IN_LEGEND && 'right',
    omitted: 0,
  };
}

/** An axis for a column, and where a cell lies on it. */
function scatterAxis(
  table: ResultTable,
  { name, index }: ColumnChoice,
): [ScaleOptions, (row: Cell[]) => number | string] {
  if (isNumericColumn(table, index))
    return [{ ...titled(name), ...PLAIN_NUMBERS } as ScaleOptions, (row) => Number(row[index] ?? Number.NaN)];
  const labels = [...new Set(table.rows.map((row) => row[index] ?? 'null'))];
  const scale = { ...titled(name), type: 'category', labels, offset: true } as ScaleOptions;
  return [scale, (row) => row[index] ?? 'null'];
}

function scatter(table: ResultTable, graph: Graph): Drawing {
  const { xAxis, yAxis, group, size } = axesOf(table, graph);
  const [[x, xOf], [y, yOf]] = [scatterAxis(table, xAxis), scatterAxis(table, yAxis)];
  const sizeOf = (row: Cell[]): number => (size && Math.abs(Number(row[size.index]))) || 0;
  const largest = table.rows.reduce((most, row) => Math.max(most, sizeOf(row)), 0);
  const groups = rowsBy(table.rows, group ? [group] : []);
  const datasets = groups.slice(0, MAX_GROUPS).map(([label, rows], i) => ({
    label,
    data: rows.map((row) => ({ x: xOf(row), y: yOf(row) })),
    pointRadius: largest ? rows.map((row) => 2 + 12 * Math.sqrt(sizeOf(row) / largest)) : 3,
    backgroundColor: `${colourOf(i)}b0`,
    borderColor: colourOf(i),
  }));
  return {
    type: 'scatter',
    datasets: datasets as ChartDataset[],
    scales: { x, y },
    legend: group ? 'top' : false,
    omitted: groups.length - datasets.length,
  };
}

export function drawingOf(table: ResultTable, graph: Graph): Drawing {
  if (graph.mode === 'multiBarChart') return bars(table, graph);
  if (graph.mode === 'pieChart') return pie(table, graph);
  if (graph.mode === 'scatterChart') return scatter(table, graph);
  return lines(table, graph, graph.mode === 'stackedAreaChart');
}

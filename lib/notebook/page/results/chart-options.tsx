import type { VNode } from 'preact';
import type { ColumnChoice, Graph, ScatterAxes } from '../../note/note.ts';
import type { ResultTable } from '../../note/result-table.ts';
import { Button, Check } from '../controls.tsx';
import { AGGREGATES, axesOf, type Choices, choiceOf, choicesOf } from './pivot.ts';

interface OptionsProps {
  table: ResultTable;
  graph: Graph;
  onGraph(graph: Graph): void;
}

const ROLES: [keyof Choices, string][] = [
  ['keys', 'Keys'],
  ['groups', 'Groups'],
  ['values', 'Values'],
];

const AXES: [keyof ScatterAxes, string][] = [
  ['xAxis', 'X axis'],
  ['yAxis', 'Y axis'],
  ['group', 'Group'],
  ['size', 'Size'],
];

interface PickerProps {
  table: ResultTable;
  label: string;
  chosen?: ColumnChoice | null;
  /** What choosing no column is called, if it can be chosen. */
  none?: string;
  onPick(choice: ColumnChoice | null): void;
}

function ColumnPicker({ table, label, chosen, none, onPick }: PickerProps): VNode {
  const pick = (value: string): void => onPick(value === '' ? null : choiceOf(table, Number(value)));
  return (
    <select aria-label={label} value={chosen?.index ?? ''} onChange={(event) => pick(event.currentTarget.value)}>
      {none && <option value="">{none}</option>}
      {table.names.map((name, i) => (
        <option key={i} value={i}>
          {name}
        </option>
      ))}
    </select>
  );
}

function Chip({
  choice,
  isValue,
  onChange,
}: {
  choice: ColumnChoice;
  isValue: boolean;
  onChange(...choice: ColumnChoice[]): void;
}): VNode {
  return (
    <span class="chip">
      {isValue && (
        <select
          aria-label={`How to combine ${choice.name}`}
          value={choice.aggr ?? 'sum'}
          onChange={(event) => onChange({ ...choice, aggr: event.currentTarget.value })}
        >
          {[...AGGREGATES.keys()].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      {choice.name}
      <Button label={`Remove ${choice.name}`} icon="close" onClick={() => onChange()} />
    </span>
  );
}

function PivotOptions({ table, graph, onGraph }: OptionsProps): VNode {
  const choices = choicesOf(table, graph);
  const { setting } = graph;
  const stack = (stacked: boolean): void =>
    onGraph({ ...graph, setting: { ...setting, multiBarChart: { ...setting?.multiBarChart, stacked } } });
  return (
    <div class="chart-options">
      {ROLES.map(([role, label]) => {
        const splice = (at: number, ...added: ColumnChoice[]): void =>
          onGraph({ ...graph, ...choices, [role]: choices[role].toSpliced(at, 1, ...added) });
        return (
          <fieldset key={role}>
            <legend>{label}</legend>
            {choices[role].map((choice, i) => (
              <Chip
                key={i}
                choice={choice}
                isValue={role === 'values'}
                onChange={(...changed) => splice(i, ...changed)}
              />
            ))}
            <ColumnPicker
              table={table}
              label={`Add to ${role}`}
              none="Add…"
              onPick={(choice) => choice && splice(choices[role].length, choice)}
            />
          </fieldset>
        );
      })}
      {graph.mode === 'multiBarChart' && (
        <Check label="Stacked" checked={!!setting?.multiBarChart?.stacked} onChange={stack} />
      )}
    </div>
  );
}

function ScatterOptions({ table, graph, onGraph }: OptionsProps): VNode {
  const axes = axesOf(table, graph);
  return (
    <div class="chart-options">
      {AXES.map(([axis, label]) => (
        <fieldset key={axis}>
          <legend>{label}</legend>
          <ColumnPicker
            table={table}
            label={label}
            chosen={axes[axis]}
            none={axis.endsWith('Axis') ? undefined : 'None'}
            onPick={(choice) =>
              onGraph({ ...graph, setting: { ...graph.setting, scatterChart: { ...axes, [axis]: choice } } })
            }
          />
        </fieldset>
      ))}
    </div>
  );
}

export const ChartOptions = (props: OptionsProps): VNode =>
  props.graph.mode === 'scatterChart' ? <ScatterOptions {...props} /> : <PivotOptions {...props} />;

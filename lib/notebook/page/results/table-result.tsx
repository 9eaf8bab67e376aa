import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { counted } from '../../../diagnostics/counts.ts';
import { BYTE_ORDER_MARK, csvLines } from '../../note/csv.ts';
import type { Graph, Message } from '../../note/note.ts';
import { type ResultTable, tableOf } from '../../note/result-table.ts';
import { Button, type IconName } from '../controls.tsx';
import { ChartView } from './chart.tsx';
import { ChartOptions } from './chart-options.tsx';
import { SortableGrid } from './grid.tsx';
import { saveBlob } from './save-file.ts';

/** By Zeppelin's names. */
const VIEWS: [string, IconName, string][] = [
  ['table', 'table', 'Table'],
  ['multiBarChart', 'bar', 'Bar chart'],
  ['lineChart', 'line', 'Line chart'],
  ['stackedAreaChart', 'area', 'Area chart'],
  ['pieChart', 'pie', 'Pie chart'],
  ['scatterChart', 'scatter', 'Scatter chart'],
];

interface TableResultProps {
  message: Message;
  name: string;
  graph: Graph;
  onGraph(graph: Graph): void;
  downloadWhole?(fileName: string): void;
}

function cutNotice({ cut, rows }: ResultTable, canDownload: boolean): string {
  const what =
    cut === 'rows' ? `Only the first ${counted(rows.length, 'row')} are shown.` : 'Long values are shortened.';
  return canDownload ? `${what} The CSV download is whole.` : what;
}

export function TableResult({ message, name, graph, onGraph, downloadWhole }: TableResultProps): VNode {
  const table = useMemo(() => tableOf(message), [message]);
  const frame = useRef<HTMLDivElement>(null);
  const [mode, , viewName] = VIEWS.find(([known]) => known === graph.mode) ?? VIEWS[0];
  const isChart = mode !== 'table' && table.rows.length > 0;
  const downloadCsv = (): void =>
    table.cut
      ? downloadWhole?.(`${name}.csv`)
      : saveBlob(
          new Blob([BYTE_ORDER_MARK, csvLines([table.names, ...table.rows])], { type: 'text/csv' }),
          `${name}.csv`,
        );
  const downloadImage = (): void =>
    frame.current?.querySelector('canvas')?.toBlob((image) => image && saveBlob(image, `${name}.png`));
  return (
    <div class="result" ref={frame}>
      <div class="row tools">
        <div class="segments">
          {VIEWS.map(([view, icon, label]) => (
            <Button
              key={view}
              label={label}
              icon={icon}
              pressed={view === mode}
              onClick={() => onGraph({ ...graph, mode: view })}
            />
          ))}
        </div>
        <span class="grow quiet">{counted(table.rows.length, 'row')}</span>
        {isChart && (
          <Button
            label="Chart settings"
            icon="options"
            pressed={!!graph.optionOpen}
            onClick={() => onGraph({ ...graph, optionOpen: !graph.optionOpen })}
          />
        )}
        {isChart && <Button label="Download image" icon="image" onClick={downloadImage} />}
        {(downloadWhole || !table.cut) && <Button label="Download CSV" icon="download" onClick={downloadCsv} />}
      </div>
      {isChart && graph.optionOpen && <ChartOptions table={table} graph={graph} onGraph={onGraph} />}
      {isChart ? <ChartView table={table} graph={graph} name={viewName} /> : <SortableGrid table={table} />}
      {table.cut && <p class="text warning">{cutNotice(table, downloadWhole !== undefined)}</p>}
    </div>
  );
}

import { Chart, type ChartConfiguration, type Plugin } from 'chart.js/auto';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { counted } from '../../../diagnostics/counts.ts';
import type { Graph } from '../../note/note.ts';
import type { ResultTable } from '../../note/result-table.ts';
import { useStore } from '../store.ts';
import { isDark } from '../theme.ts';
import { type Drawing, drawingOf } from './drawings.ts';
import { MAX_GROUPS } from './pivot.ts';

const [LEAST_HEIGHT, USUAL_HEIGHT, MOST_HEIGHT] = [160, 260, 1200];

/** A downloaded image has no page behind it. */
const backdrop = (colour: string): Plugin => ({
  id: 'backdrop',
  beforeDraw({ ctx, width, height }): void {
    ctx.fillStyle = colour;
    ctx.fillRect(0, 0, width, height);
  },
});

function draw(canvas: HTMLCanvasElement, { type, labels, datasets, scales, legend }: Drawing): Chart {
  const { color, borderTopColor, backgroundColor, fontFamily } = getComputedStyle(canvas);
  Object.assign(Chart.defaults, { color, borderColor: borderTopColor });
  Chart.defaults.font.family = fontFamily;
  Chart.defaults.elements.arc.borderColor = backgroundColor;
  const options = {
    animation: false,
    maintainAspectRatio: false,
    scales,
    layout: { padding: 4 },
    interaction: type === 'bar' || type === 'line' ? { mode: 'index', intersect: false } : { mode: 'nearest' },
    plugins: {
      legend: {
        display: legend !== false,
        position: legend || 'top',
        labels: { usePointStyle: true, boxWidth: 8, boxHeight: 8 },
      },
    },
  };
  return new Chart(canvas, {
    type,
    data: { labels, datasets },
    options,
    plugins: [backdrop(backgroundColor)],
  } as ChartConfiguration);
}

export function ChartView({ table, graph, name }: { table: ResultTable; graph: Graph; name: string }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const dark = useStore(isDark);
  const drawing = useMemo(() => drawingOf(table, graph), [table, graph]);
  useLayoutEffect(() => {
    const chart = draw(canvas.current as HTMLCanvasElement, drawing);
    return () => chart.destroy();
  }, [drawing, dark]);
  const height = Math.min(MOST_HEIGHT, Math.max(LEAST_HEIGHT, Number(graph.height) || USUAL_HEIGHT));
  return (
    <>
      <div class="chart" style={{ height: `${height}px` }}>
        <canvas ref={canvas} role="img" aria-label={`${name} of ${counted(table.rows.length, 'row')}`} />
      </div>
      {drawing.omitted > 0 && (
        <p class="text warning">
          Only the first {MAX_GROUPS} of {counted(MAX_GROUPS + drawing.omitted, 'group')} are drawn.
        </p>
      )}
    </>
  );
}

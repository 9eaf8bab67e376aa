import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatCount } from '../../../diagnostics/counts.ts';
import type { Cell } from '../../note/note.ts';
import { isNumericColumn, type ResultTable } from '../../note/result-table.ts';
import { Button } from '../controls.tsx';

/** A browser is slow to lay out more cells than this at once. */
const PAGE_CELLS = 10_000;

export const pageSizeFor = (columns: number): number => Math.max(5, Math.min(100, Math.floor(PAGE_CELLS / columns)));

interface Sort {
  column: number;
  isDescending: boolean;
}

const collator = new Intl.Collator(undefined, { numeric: true });

/** Longs that one double stands for are told apart by their digits. */
const compareNumbers = (a: string, b: string): number =>
  Number(a) - Number(b) || collator.compare(a, b) * (a.startsWith('-') ? -1 : 1);

function sortedRows(table: ResultTable, { column, isDescending }: Sort): Cell[][] {
  const compare = isNumericColumn(table, column) ? compareNumbers : collator.compare;
  return table.rows.toSorted(({ [column]: a }, { [column]: b }) =>
    a === null || b === null ? Number(a === null) - Number(b === null) : compare(a, b) * (isDescending ? -1 : 1),
  );
}

export function Grid({
  table,
  sort,
  onSort,
}: {
  table: ResultTable;
  sort?: Sort;
  onSort?(column: number): void;
}): VNode {
  const { names, types, rows } = table;
  const classes = names.map((_, i) => (isNumericColumn(table, i) ? 'number' : undefined));
  const orderOf = (i: number): 'ascending' | 'descending' | undefined =>
    sort?.column === i ? (sort.isDescending ? 'descending' : 'ascending') : undefined;
  return (
    <div class="grid">
      <table>
        <thead>
          <tr>
            {names.map((name, i) => (
              <th key={i} class={classes[i]} title={types?.[i]} aria-sort={orderOf(i)}>
                {onSort ? <Button label={name} onClick={() => onSort(i)} /> : name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, r) => (
            <tr key={r}>
              {row.map((cell, i) => (
                <td key={i} class={classes[i]}>
                  {cell === null ? <i class="quiet">null</i> : String(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface PagerProps {
  page: number;
  size: number;
  total: number;
  onPage(page: number): void;
}

export function Pager({ page, size, total, onPage }: PagerProps): VNode | null {
  const pages = Math.ceil(total / size);
  if (pages <= 1) return null;
  const go = (typed: number): void => onPage(Math.min(pages, Math.max(1, Math.floor(typed) || 1)) - 1);
  return (
    <div class="row pager">
      <span class="grow quiet">
        {formatCount(page * size + 1)}–{formatCount(Math.min(total, (page + 1) * size))} of {formatCount(total)}
      </span>
      <Button label="Previous page" icon="previous" disabled={page === 0} onClick={() => onPage(page - 1)} />
      <input
        type="number"
        aria-label="Page"
        min={1}
        max={pages}
        value={page + 1}
        onChange={(event) => go(event.currentTarget.valueAsNumber)}
      />
      <Button label="Next page" icon="next" disabled={page + 1 >= pages} onClick={() => onPage(page + 1)} />
    </div>
  );
}

export function SortableGrid({ table }: { table: ResultTable }): VNode {
  const [chosenSort, setSort] = useState<Sort>();
  const [chosenPage, setPage] = useState(0);
  // A new result may be smaller than the one that these were chosen for.
  const size = pageSizeFor(table.names.length);
  const sort = chosenSort && chosenSort.column < table.names.length ? chosenSort : undefined;
  const page = chosenPage * size < table.rows.length ? chosenPage : 0;
  const rows = useMemo(() => (sort ? sortedRows(table, sort) : table.rows), [table, sort]);
  const cycle = (column: number): void => {
    const isSame = sort?.column === column;
    setSort(isSame && sort.isDescending ? undefined : { column, isDescending: isSame });
    setPage(0);
  };
  const grid = useMemo(
    () => <Grid table={{ ...table, rows: rows.slice(page * size, (page + 1) * size) }} sort={sort} onSort={cycle} />,
    [rows, page],
  );
  return (
    <>
      {grid}
      <Pager page={page} size={size} total={rows.length} onPage={setPage} />
    </>
  );
}

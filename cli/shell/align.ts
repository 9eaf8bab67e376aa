/** Rows of ASCII cells as lines, with the columns padded to line up. The columns in `right` are for numbers. */
export function alignColumns(rows: string[][], right: number[] = []): string {
  const widths = rows[0].map((_, i) => rows.reduce((widest, row) => Math.max(widest, row[i].length), 0));
  const pad = (cell: string, i: number): string =>
    right.includes(i) ? cell.padStart(widths[i]) : cell.padEnd(widths[i]);
  return rows.map((row) => `${row.map(pad).join('  ').trimEnd()}\n`).join('');
}

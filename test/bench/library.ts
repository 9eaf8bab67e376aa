import { join } from 'node:path';
import { asyncBufferFromFile, parquetMetadataAsync, parquetRead, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { openTable } from 'zebra-tables';
import { prepareCopies } from './conversions.ts';
import { median, Report } from './timing.ts';

/** A row group at a time, as a program with more rows than memory must. */
async function* rowGroupsOf(path, columns) {
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    yield { file, metadata, compressors, columns, rowStart, rowEnd };
    rowStart = rowEnd;
  }
}

function total(values) {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

// Each side makes every requested value in JavaScript, and gives the sum of one column as proof.
const WAYS = {
  scan: {
    async ours(table, columns) {
      let sum = 0;
      for await (const batch of table.scan({ columns })) {
        for (const column of batch.columns) column.toArray();
        sum += total(batch.column('size').toArray());
      }
      return sum;
    },
    async theirs(path, columns) {
      let sum = 0;
      const onChunk = ({ columnName, columnData }) => {
        if (columnName === 'size') sum += total(columnData);
      };
      for await (const group of rowGroupsOf(path, columns)) await parquetRead({ ...group, onChunk });
      return sum;
    },
  },
  rows: {
    async ours(table, columns) {
      let sum = 0;
      for await (const row of table.rows({ columns })) sum += row.size;
      return sum;
    },
    async theirs(path, columns) {
      let sum = 0;
      for await (const group of rowGroupsOf(path, columns))
        for (const row of await parquetReadObjects(group)) sum += row.size;
      return sum;
    },
  },
};

async function timed(work) {
  const start = performance.now();
  return { result: await work(), millis: performance.now() - start };
}

/** `scan()` and `rows()` on a columnar table, beside hyparquet on DuckDB's Parquet of the same rows. */
export async function library(settings) {
  prepareCopies(settings);
  const report = new Report('hyparquet');
  for (const [way, { ours, theirs }] of Object.entries(WAYS)) {
    for (const columns of [undefined, ['url', 'size'], ['size', 'revenue']]) {
      const name = `${way}: ${columns?.join(', ') ?? 'every column'}`;
      const pairs = [];
      for (let run = 0; run < settings.runs; run++) {
        const our = await timed(async () => ours(await openTable(join(settings.data, 'columnar')), columns));
        const their = await timed(() => theirs(join(settings.data, 'peer.parquet'), columns));
        if (our.result !== their.result) throw new Error(`${name}: our results differ from hyparquet's`);
        pairs.push([our.millis, their.millis]);
      }
      report.add(name, median(pairs.map((pair) => pair[0])), median(pairs.map((pair) => pair[1])));
    }
  }
  report.finish();
}

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { storeTables } from './scripts.ts';
import { remove, timeDuckdb, timeZebra } from './timing.ts';

const PEER_CODECS = { lz4: 'snappy', gz: 'gzip' };

const sizeOf = (path) =>
  statSync(path).isFile()
    ? statSync(path).size
    : readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0);

/** Each table that the workload imports, as a columnar table, beside DuckDB's Parquet. */
export function sizes(settings) {
  const { data } = settings;
  console.log(`\n${''.padEnd(28)}${['ours MB', 'Parquet MB', 'share'].map((title) => title.padStart(22)).join('')}`);
  for (const table of storeTables(settings)) {
    for (const [codec, peerCodec] of Object.entries(PEER_CODECS)) {
      remove(data, ['weighed', 'weighed.parquet']);
      timeZebra(data, ['convert', table, 'weighed', '--hint', `COMPRESS BY ${codec} SERIALIZE BY columnar`]);
      timeDuckdb(data, `COPY (FROM '${table}.parquet') TO 'weighed.parquet' (COMPRESSION ${peerCodec})`);
      const [ours, theirs] = ['weighed', 'weighed.parquet'].map((name) => sizeOf(join(data, name)) / 1e6);
      const cells = [ours.toFixed(1), theirs.toFixed(1), (ours / theirs).toFixed(2)];
      console.log(`${table}, ${codec}`.padEnd(28) + cells.map((cell) => cell.padStart(22)).join(''));
    }
  }
}

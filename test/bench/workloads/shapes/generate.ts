import { mkdirSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { convert } from 'zebra-tables';
import { seededRandom, writeRows } from '../../generate.ts';

const WIDE_COLUMNS = 60;
const DAYS = 200;

/** Wide, long text, mostly null, nested, skewed and all-distinct data, and many small tables. */
export async function generate(folder, rows) {
  const { random, uniform, skewed } = seededRandom(2);
  const hex = () =>
    uniform(2 ** 32)
      .toString(16)
      .padStart(8, '0');
  const word = () => `w${(skewed(20_000) * 7919).toString(36)}`;
  const rarely = (value) => (random() < 0.04 ? value : '');
  // An odd multiplier maps row numbers to 64-bit ids without repeats.
  const id = (i) => BigInt.asIntN(64, BigInt(i + 1) * 0x9e3779b97f4a7c15n);

  writeRows(`${folder}/wide.tsv`, rows / 10, () =>
    Array.from({ length: WIDE_COLUMNS }, (_, c) => uniform(10 ** (1 + (c % 5)))),
  );
  writeRows(`${folder}/notes.tsv`, rows / 20, (i) => [i, Array.from({ length: 30 + uniform(100) }, word).join(' ')]);
  writeRows(`${folder}/sparse.tsv`, rows / 2, () => [
    uniform(50),
    rarely(uniform(1e6)),
    rarely(random()),
    rarely(word()),
  ]);
  writeRows(`${folder}/events.tsv`, rows / 2, (i) => [
    id(i),
    hex() + hex() + hex(),
    random() < 0.6 ? 0 : uniform(1e5),
    uniform(1000),
  ]);
  writeRows(`${folder}/refunds.tsv`, rows / 10, (i) => [id(i * 5), uniform(20)]);
  writeRows(`${folder}/orders.jsonl`, rows / 10, (i) => [
    JSON.stringify({
      id: i,
      buyer: { country: `c${skewed(40)}`, tier: uniform(4) },
      items: Array.from({ length: 1 + uniform(6) }, () => ({ sku: `s${skewed(3000)}`, count: 1 + uniform(5) })),
      tags: { channel: `ch${uniform(5)}`, note: word() },
    }),
  ]);

  const duckdb = await (await DuckDBInstance.create()).connect();
  const hint = 'COMPRESS BY lz4 SERIALIZE BY columnar';
  mkdirSync(`${folder}/days`, { recursive: true });
  for (let day = 0; day < DAYS; day++) {
    const path = `${folder}/days/${day}`;
    writeRows(`${path}.tsv`, rows / 2000, () => [uniform(30), uniform(500)]);
    await convert(`${path}.tsv`, `${path}.table`, { schema: 'shop:int, amount:int', hint, overwrite: true });
    await duckdb.run(`COPY (FROM read_csv('${path}.tsv', columns={'shop':'INT','amount':'INT'})) TO '${path}.parquet'`);
  }
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { outputsOf, remove, weighZebra } from './timing.ts';

const LOAD = 'USING org.apache.hadoop.zebra.pig.TableLoader()';

const JOBS = (workload) => {
  const script = (name) => readFileSync(join(workload, 'pig', `${name}.pig`), 'utf8');
  return {
    import: script('01-import') + script('02-import-sorted'),
    sort: script('03-sort'),
    'group by a unique key': `v = LOAD 'visits' ${LOAD};
      c = FOREACH (GROUP v BY ts) GENERATE COUNT_STAR(v) AS n, SUM(v.size) AS size;
      r = FOREACH (GROUP c ALL) GENERATE COUNT_STAR(c), MAX(c.n), SUM(c.size);
      DUMP r;`,
    join: script('08-hash-join'),
  };
};

/** Heavy jobs of the visits workload within a budget of 512 MB. Run it with two values of --rows to see how they grow. */
export function memory({ workload, data, options }) {
  console.log(`\n${''.padEnd(28)}${['ms', 'peak resident MB'].map((title) => title.padStart(22)).join('')}`);
  for (const [name, script] of Object.entries(JOBS(workload))) {
    remove(data, outputsOf(script));
    const { millis, peakBytes } = weighZebra(data, [
      'pig',
      '--memory',
      '512MB',
      '-p',
      `WITH='${options}'`,
      '-e',
      script,
    ]);
    console.log(name.padEnd(28) + [millis, peakBytes / 2 ** 20].map((cell) => cell.toFixed(0).padStart(22)).join(''));
  }
}

import { fileURLToPath } from 'node:url';
import { median, Report, timeNode, timeZebra } from './timing.ts';

const DEMO = fileURLToPath(new URL('../../fixtures/demo', import.meta.url));
const RUNS = 21;

const SCRIPT = `visits = LOAD 'visits.csv' USING PigStorage(',')
  AS (day, country:chararray, page:chararray, device, seconds, revenue);
known = FILTER visits BY country != 'country';
paid = FOREACH known GENERATE UPPER(country) AS country, (double)revenue AS revenue;
groups = GROUP paid BY country;
totals = FOREACH groups GENERATE group, COUNT(paid), SUM(paid.revenue) AS revenue;
busy = FILTER totals BY revenue > 0;
ranked = ORDER busy BY revenue DESC;
best = LIMIT ranked 3;
DUMP best;`;

/** A ten-line script on a small file, beside a process that does nothing. */
export function startUp() {
  const report = new Report('node -e 0');
  const pairs = Array.from({ length: RUNS }, () => [
    timeZebra(DEMO, ['pig', '-e', SCRIPT]),
    timeNode(DEMO, ['-e', '0']),
  ]);
  report.add('ten lines', ...[0, 1].map((side) => median(pairs.map((pair) => pair[side].millis))));
}

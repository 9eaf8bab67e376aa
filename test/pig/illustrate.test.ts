import t from 'tap';
import { sessionIn } from './session-in.ts';

const visits = Array.from({ length: 12_000 }, (_, i) => `${i % 700}\t${i}\n`).join('');
const { run } = sessionIn(t.testdir(), { 'visits.txt': visits, 'users.txt': '650\tAda\n9999\tBo\n' });
await run("v = LOAD 'visits.txt' AS (id:int, size:int); u = LOAD 'users.txt' AS (id:int, name:chararray);");

t.test('a few rows are followed through a filter, a join and a group', async (t) => {
  const shown = await run(`
    big = FILTER v BY size > 1000; j = JOIN big BY id, u BY id; g = GROUP j BY name;
    r = FOREACH g GENERATE group, COUNT(j) AS n; ILLUSTRATE r;`);
  const tables = shown.split('\n\n').map((table) => table.split('\n').filter((line) => line.startsWith('|')));
  t.same(
    tables.map((lines) => `${/\w+/.exec(lines[0])} ${lines.length - 1}`),
    ['v 3', 'big 2', 'u 2', 'j 2', 'g 1', 'r 1'],
  );
  t.same(tables.at(-1), ['| r | group: chararray | n: long |', '|   | Ada              | 2       |']);
});

t.test('rows past the sample are found for a filter', async (t) => {
  t.match(await run('r = FILTER v BY size == 11999; ILLUSTRATE r;'), /\| r .*\n-+\n\| +\| 99 +\| 11999/);
  t.match(await run('r = FILTER v BY size < 0; ILLUSTRATE r;'), /none of the sampled rows/);
});

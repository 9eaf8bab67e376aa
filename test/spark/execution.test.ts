import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import t from 'tap';
import { rangesOf } from '../../lib/spark/places.ts';
import { scratchFolder } from '../fs/faults.ts';
import { zebraPig } from '../pig/run-in-folder.ts';

// What needs no Spark. The rest is in test/services.
const folder = scratchFolder(t);
writeFileSync(join(folder, 'a.txt'), '1\n');
const dumpWith = (...flags) => zebraPig(folder, [...flags, '-e', "a = LOAD 'a.txt'; DUMP a;"]);
for (const name of ['SPARK_HOME', 'SPARK_MASTER', 'SPARK_CONF_DIR', 'MASTER']) delete process.env[name];
process.env.PATH = folder;

t.test('mapreduce and tez run here when no master is configured', async (t) => {
  for (const mode of ['mapreduce', 'tez']) {
    const stderr = `-x ${mode}: running on this machine, since no Spark master is configured\n`;
    t.same(await dumpWith('-x', mode), { status: 0, stdout: '(1)\n', stderr });
  }
  t.same(await dumpWith('-x', 'local', '--master', 'yarn'), { status: 0, stdout: '(1)\n', stderr: '' });
});

t.test('whatever asks for Spark is told that it is missing', async (t) => {
  for (const flags of [
    ['-x', 'spark'],
    ['--master', 'yarn'],
    ['-x', 'tez', '-Dspark.master=yarn'],
  ]) {
    t.match(await dumpWith(...flags), { status: 1, stderr: /cannot find Spark: SPARK_HOME is not set/ });
  }
  t.match(await dumpWith('-x', 'spark', '-c'), { status: 0 }, 'a check needs none');
  process.env.SPARK_HOME = folder;
  t.match(await dumpWith('-x', 'spark'), { status: 1, stderr: /which has no bin\/spark-submit/ });
});

t.test('ranges hold the block of every chunk exactly once', async (t) => {
  const places = fc.array(fc.record({ job: fc.nat(2), group: fc.nat(6), slot: fc.nat(6) }), { size: 'medium' });
  const isHeldOnce = (wanted) => {
    const numbers = rangesOf(wanted.map((place) => ({ place })));
    const ranges = Array.from({ length: numbers.length / 5 }, (_, i) => numbers.slice(5 * i, 5 * i + 5));
    const holders = ({ job, group, slot }) =>
      ranges.filter(
        (range) => range[0] === job && range[1] <= group && group < range[2] && range[3] <= slot && slot < range[4],
      );
    return wanted.every((place) => holders(place).length === 1);
  };
  t.doesNotThrow(() => fc.assert(fc.property(places, isHeldOnce), { seed: 1 }));
});

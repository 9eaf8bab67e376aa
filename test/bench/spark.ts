import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { runPig } from '../../lib/api/index.ts';
import { sparkEnvironment } from '../services/servers/spark.ts';
import { startSparkCluster } from '../services/servers/spark-cluster.ts';
import { checkSameRows } from './same-rows.ts';
import { printCosts } from './spark-costs.ts';
import { median, outputsOf, Report, remove, timeZebra } from './timing.ts';

const VIEWS = '00-views';
/** The script that is also timed from the start of the process to its end. */
const WHOLE = '07-group-many';

const pigPath = ({ workload }, name) => join(workload, 'pig', `${name}.pig`);

const sqlOf = ({ workload, data }, name) =>
  readFileSync(join(workload, 'spark-sql', `${name}.sql`), 'utf8').replaceAll('$DATA', data);

function runSparkSql(sql, { cluster, folder }) {
  writeFileSync(join(folder, 'statements.sql'), sql);
  const settings = Object.entries({ ...cluster.settings, 'spark.sql.catalogImplementation': 'in-memory' });
  const flags = ['--master', cluster.master, ...settings.flatMap((setting) => ['--conf', setting.join('=')])];
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(
    join(process.env.SPARK_HOME, 'bin/spark-sql'),
    [...flags, '--driver-java-options', '-Dfile.encoding=UTF-8', '-f', 'statements.sql'],
    { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 },
  );
  if (status !== 0) throw new Error(stderr.slice(-2000));
  return { stdout, stderr, millis: performance.now() - start };
}

/** Every script in turn, `runs` times, in one session. A marker follows each, to tell their rows apart. */
function timeSparkSql(names, settings) {
  const order = Array.from({ length: settings.runs }, () => names).flat();
  const statements = order.map((name) => `${sqlOf(settings, name)}SELECT '#end';\n`);
  const { stdout, stderr } = runSparkSql(sqlOf(settings, VIEWS) + statements.join(''), settings);
  const seconds = Array.from(stderr.matchAll(/^Time taken: ([\d.]+)/gm), (match) => match[1]).slice(-2 * order.length);
  const outputs = stdout.split('#end\n').map((rows) => rows.replaceAll('\t', ',').replace(/.+/g, '($&)'));
  return order.map((name, i) => ({ name, millis: 1000 * seconds[2 * i], stdout: outputs[i] }));
}

async function timePig(names, settings) {
  const { cluster, data, options, runs } = settings;
  const where = { cwd: data, params: { WITH: options }, master: cluster.master, properties: cluster.settings };
  // Spark SQL's times leave out the start of its session too.
  await runPig("a = LOAD 'users.tsv'; b = LIMIT a 1; DUMP b;", where);
  const results = [];
  for (const name of Array.from({ length: runs }, () => names).flat()) {
    const script = readFileSync(pigPath(settings, name), 'utf8');
    remove(data, outputsOf(script));
    const start = performance.now();
    const { output } = await runPig(script, where);
    results.push({ name, millis: performance.now() - start, stdout: output });
  }
  return results;
}

function timeWholeProcesses(settings) {
  const { cluster, data, options } = settings;
  remove(data, ['visits']);
  timeZebra(data, ['pig', '-p', `WITH='${options}'`, pigPath(settings, '01-import')]);
  const flags = ['--master', cluster.master, ...Object.entries(cluster.settings).map((pair) => `-D${pair.join('=')}`)];
  const ours = timeZebra(data, ['pig', ...flags, pigPath(settings, WHOLE)]);
  return [ours.millis, runSparkSql(sqlOf(settings, WHOLE), settings).millis];
}

/** The heavy scripts with `-x spark`, beside Spark SQL on Parquet, on one cluster of two executors. */
export async function spark(given) {
  Object.assign(process.env, sparkEnvironment());
  const folder = mkdtempSync(join(tmpdir(), 'zebra-bench-spark-'));
  const settings = { ...given, folder, cluster: await startSparkCluster(folder) };
  const names = readdirSync(join(given.workload, 'spark-sql'))
    .map((file) => basename(file, '.sql'))
    .filter((name) => name !== VIEWS && given.only.test(name))
    .sort();
  try {
    const theirs = timeSparkSql(names, settings);
    const whole = timeWholeProcesses(settings);
    const ours = await timePig(names, settings);
    const report = new Report('Spark SQL');
    for (const name of names) {
      const [our, their] = [ours, theirs].map((results) => results.filter((result) => result.name === name));
      checkSameRows(name, our[0].stdout, their[0].stdout);
      const [first, middle] = [(runs) => runs[0].millis.toFixed(0), (runs) => median(runs.map((run) => run.millis))];
      report.add(name, middle(our), middle(their), `(first runs: ${first(our)} and ${first(their)} ms)`);
    }
    report.finish();
    console.log(`${WHOLE} as a whole process: ours ${whole[0].toFixed(0)} ms, Spark SQL ${whole[1].toFixed(0)} ms`);
    await printCosts(settings);
  } finally {
    await settings.cluster.stop();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import t from 'tap';
import { expandFiles } from '../../lib/fs/glob.ts';
import { openFileSystem } from '../../lib/fs/open.ts';
import { readFile, writeFile } from '../../lib/fs/whole-file.ts';
import { sessionIn } from '../catalog/session.ts';
import { scratchFolder } from '../fs/faults.ts';
import { namesIn, put, testFileSystem } from '../fs/file-system-suite.ts';
import { freePorts, LOOPBACK } from './servers/processes.ts';
import { runZebra, services, startZebra } from './services.ts';

const { hdfs } = services();
process.env.HADOOP_CONF_DIR = hdfs.confDir;
const home = `${hdfs.uri}/hdfs-${Date.now()}`;
const cwd = scratchFolder(t);
const fs = openFileSystem({ cwd: home });

await fs.makeFolder('suite');
await testFileSystem(t, openFileSystem({ cwd: `${home}/suite` }), 4);

await t.test('a file larger than one upload', async (t) => {
  const content = randomBytes(35 * 2 ** 20);
  await writeFile(fs, 'large', content, { owner: 'ann', group: 'staff', mode: 0o640 });
  t.ok(content.equals(await readFile(fs, 'large')));
  const asStranger = openFileSystem({ cwd: home, properties: { 'hadoop.user.name': 'bob' } });
  await t.rejects(readFile(asStranger, 'large'), { code: 'file.denied', message: /Permission denied: user=bob/ });
});

await t.test('a script, its macros, its globs and its output on HDFS', async (t) => {
  await put(fs, 'in/1.txt', 'b\n');
  await put(fs, 'in/2.txt', 'a\n');
  await put(fs, 'macros.pig', 'DEFINE sorted(r) RETURNS s { $s = ORDER $r BY $0; };');
  await put(
    fs,
    'script.pig',
    `IMPORT '${home}/macros.pig'; a = LOAD '${home.replace(hdfs.uri, 'hdfs://')}/in/*.txt'; b = sorted(a); STORE b INTO '${home}/out';`,
  );
  await runZebra(['pig', `${home}/script.pig`], cwd);
  const overWebHdfs = home.replace(hdfs.uri, `webhdfs://${hdfs.httpAddress}`);
  t.equal(
    await runZebra(['pig', '-e', `a = LOAD '${overWebHdfs}/out'; DUMP a;`], cwd, { HADOOP_CONF_DIR: '' }),
    '(a)\n(b)\n',
  );
  t.match(await startZebra(['pig', `${home}/script.pig`], cwd).result, { status: 1, stderr: /already exists/ });
  t.notMatch((await namesIn(fs, '.')).join(), 'zebra-tmp');
});

await t.test('a two-column scan fetches only those groups', async (t) => {
  const rows = Array.from(
    { length: 20_000 },
    (_, i) => `${i}\t${i % 7}\t${randomBytes(100).toString('hex')}\t${randomBytes(50).toString('hex')}\n`,
  );
  writeFileSync(join(cwd, 'wide.tsv'), `id\tkind\tbody\tnotes\n${rows.join('')}`);
  await runZebra(
    [
      'convert',
      'wide.tsv',
      `${home}/wide`,
      '--hint',
      '[id] AS ids; [kind] AS kinds; [body] AS bodies; [notes] AS others',
    ],
    cwd,
  );

  // Every read starts at the name node, so a relay in front of it sees them all.
  const reads = [];
  const relay = createServer((incoming, response) => {
    const url = new URL(incoming.url, `http://${hdfs.httpAddress}`);
    if (url.searchParams.get('op') === 'OPEN')
      reads.push({ path: url.pathname.split('/wide/')[1], bytes: Number(url.searchParams.get('length')) });
    request(url, (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers))).end();
  }).listen(0, LOOPBACK);
  await once(relay, 'listening');
  t.teardown(() => relay.close());
  const env = { PIG_OPTS: `-Dzebra.webhdfs.address=${LOOPBACK}:${relay.address().port}` };
  const output = await runZebra(['cat', `${home}/wide`, '--columns', 'id, kind', '--format', 'jsonl'], cwd, env);
  t.equal(output, rows.map((_, i) => `{"id":${i},"kind":${i % 7}}\n`).join(''));

  const sizeOf = async (paths) => (await expandFiles(fs, paths)).reduce((sum, { size }) => sum + size, 0);
  const fetched = reads.reduce((sum, { bytes }) => sum + bytes, 0);
  const [wanted, whole] = [await sizeOf('wide/{ids,kinds}'), await sizeOf('wide')];
  t.same(
    reads.filter(({ path }) => /^(bodies|others)\/part/.test(path)),
    [],
    'no part of another group is read',
  );
  t.ok(
    fetched >= wanted && fetched < wanted + 40_000,
    `${fetched} bytes were fetched, for groups of ${wanted} in a table of ${whole}`,
  );
});

await t.test('an embedded catalog on HDFS', async (t) => {
  const { sql, storeRows, rowsOf } = sessionIn(cwd, { 'hive.metastore.warehouse.dir': `${home}/warehouse` });
  await sql('CREATE TABLE t (n int) PARTITIONED BY (p string); CREATE TABLE whole (n int) STORED AS AVRO');
  await Promise.all([1, 2, 3].map((n) => storeRows(fs, 't', 'n:int, p:string', [[n, `a/${n}`]])));
  await storeRows(fs, 'whole', 'n:int', [[4]]);
  t.same([await rowsOf('t'), await rowsOf('whole')], [['(1,a/1)', '(2,a/2)', '(3,a/3)'], ['(4)']]);
});

await t.test('an unreachable server is named with the setting that chose it', async (t) => {
  const address = `${LOOPBACK}:${await freePorts(1)}`;
  const { status, stderr } = await startZebra(['info', `${home}/wide`], cwd, {
    PIG_OPTS: `-Ddfs.namenode.http-address=${address}`,
  }).result;
  t.equal(status, 1);
  t.match(stderr, `http://${address}, chosen by dfs.namenode.http-address (from PIG_OPTS): the connection was refused`);
});

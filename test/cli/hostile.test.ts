import { readFileSync, writeFileSync } from 'node:fs';
import t from 'tap';
import { openTable, writeTable } from '../../lib/api/index.ts';
import { zebra } from './zebra.ts';

const ESCAPES = /[^\P{Cc}\t\n]/u;
const RUN = 'globalThis.escaped = true';

/** Each would run, or break the syntax, if it were pasted into generated code. */
const TEXTS = [
  '__proto__',
  'constructor',
  'toString',
  `'+(${RUN})+'`,
  `"+(${RUN})+"`,
  `\`+(${RUN})+\``,
  `\${${RUN}}`,
  `*/${RUN};/*`,
  `\u2028${RUN}//`,
  '\\',
  '\x1b]0;title\x07\x9b2J',
];

const inherited = () => Object.getOwnPropertyNames(Object.prototype).length;
const INHERITED = inherited();
t.chdir(t.testdir());

const jsonOf = async (...args) =>
  (await zebra(['cat', ...args, '--format', 'jsonl'])).stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const literal = (text) =>
  `'${text.replace(/\W/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)}'`;

async function checkOnTerminal(t, args, status = 0) {
  const shown = await zebra(args, { columns: 200 });
  t.equal(shown.status, status, args.join(' ').replace(/\p{Cc}/gu, '?'), { stderr: shown.stderr });
  t.notMatch(shown.stdout + shown.stderr, ESCAPES);
  t.notMatch(shown.stderr, /this is a bug/);
}

const SCHEMA = 'constructor:string, valueOf:long, toString:record(hasOwnProperty:string), prototype:map(string)';
const ROWS = TEXTS.map((text, i) => ({
  constructor: text,
  valueOf: i,
  toString: { hasOwnProperty: text },
  prototype: Object.fromEntries([[text, text]]),
}));
const HINTS = ['[constructor, valueOf] AS constructor; [prototype#{constructor}]', 'SERIALIZE BY columnar'];

t.test('names of columns stay data in every format', async (t) => {
  const row = Object.fromEntries(TEXTS.map((text) => [text, text]));
  writeFileSync('names.jsonl', `${JSON.stringify({ id: 1, ...row, nested: { id: 1, ...row } })}\n`);
  const [expected] = await jsonOf('names.jsonl');
  t.same(Object.values(expected).slice(1, -1), TEXTS);
  for (const name of ['names.csv', 'names.json', 'names.parquet', 'names.arrow', 'names', 'names.zip']) {
    await checkOnTerminal(t, ['convert', 'names.jsonl', name]);
    t.same(Object.values((await jsonOf(name))[0]).slice(1, -1), TEXTS, name);
    for (const command of [['info'], ['info', '--json'], ['cat'], ['cat', '--format', 'csv']])
      await checkOnTerminal(t, [...command, name]);
    await checkOnTerminal(t, ['cat', name, '--where', 'missing > 1'], 1);
  }
});

t.test('values, keys and inherited names stay data in every command', async (t) => {
  for (const [i, hint] of HINTS.entries()) {
    const table = `\x1b[31mtable${i}${i === 0 ? '' : '.zip'}`.replace('[', '');
    await writeTable(table, ROWS, { schema: SCHEMA, hint });
    t.same(await jsonOf(table), ROWS);
    const rows = [];
    for await (const row of (await openTable(table)).rows()) rows.push({ ...row, valueOf: Number(row.valueOf) });
    t.equal(JSON.stringify(rows), JSON.stringify(ROWS));
    for (const format of ['parquet', 'arrow', 'avro', 'csv']) {
      await zebra(['convert', table, `values.${format}`, '--overwrite']);
      t.equal(JSON.stringify(await jsonOf(`values.${format}`, '--schema', SCHEMA)), JSON.stringify(ROWS), format);
    }
    const load = `t = LOAD ${literal(table)} USING org.apache.hadoop.zebra.pig.TableLoader();`;
    writeFileSync(
      'look.pig',
      `${load} f = FILTER t BY constructor != ${literal(TEXTS.at(-1))} OR valueOf > 0; DUMP f;`,
    );
    for (const args of [
      ['info', table],
      ['info', table, '--json'],
      ['verify', table],
      ['hint', hint, '--table', table],
      ['advise', table, 'look.pig'],
      ['advise', table, 'look.pig', '--json'],
      ['convert', table, '-'],
      ['pig', 'look.pig'],
      [
        'pig',
        '-e',
        `${load} f = FILTER t BY constructor >= ${literal(TEXTS.at(-1))}; DESCRIBE f; EXPLAIN f; ILLUSTRATE f;`,
      ],
      ['pig', '-e', 'ls'],
      ['pig', '-e', 'cat values.csv'],
      ['cat', table],
      ...['csv', 'tsv', 'json', 'jsonl'].map((format) => ['cat', table, '--format', format]),
    ])
      await checkOnTerminal(t, args);
    await checkOnTerminal(t, ['convert', table, '-', '--to', 'parquet'], 2);
    t.match((await zebra(['cat', table])).stdout, ESCAPES, 'a pipe gets the values as they are');
  }
});

t.test("a script's text stays data in the code that it becomes", async (t) => {
  await writeTable('scripted', ROWS, { schema: SCHEMA });
  const statements = TEXTS.map((text, i) => {
    const constant = literal(text);
    return `f = FILTER t BY constructor == ${constant} AND prototype#${constant} IN (${constant}, 'x') AND valueOf + 1 > 0;
      g = GROUP f BY (constructor, toString.hasOwnProperty);
      r = FOREACH g GENERATE SUM(f.valueOf) AS constructor, (group.$1 == ${constant} ? ${constant} : 'no') AS valueOf;
      STORE r INTO 'out/${i}' USING JsonStorage();`;
  });
  const script = `t = LOAD 'scripted' USING org.apache.hadoop.zebra.pig.TableLoader(); ${statements.join('\n')}`;
  await checkOnTerminal(t, ['pig', '-e', script]);
  t.same(
    await jsonOf(...TEXTS.map((_, i) => `out/${i}/part*`), '--from', 'jsonl'),
    TEXTS.map((text, i) => ({ constructor: i, valueOf: text })),
  );
});

t.test("a catalog's names and comments stay data", async (t) => {
  const ddl = (text) => ['catalog', '-Dhive.metastore.warehouse.dir=warehouse', '-Dhive.metastore.uris=', '-e', text];
  const escapes = `'${TEXTS.at(-1)}'`;
  const statements = `CREATE DATABASE constructor; USE constructor;
    CREATE TABLE constructor (valueOf string COMMENT ${escapes}) PARTITIONED BY (constructor string) TBLPROPERTIES ('__proto__'=${escapes});
    ALTER TABLE constructor ADD PARTITION (constructor=${escapes}) PARTITION (constructor='__proto__');
    SHOW PARTITIONS constructor; SHOW CREATE TABLE constructor; DESCRIBE FORMATTED constructor`;
  await checkOnTerminal(t, ddl(statements));
  t.match((await zebra(ddl('SHOW TBLPROPERTIES constructor.constructor'))).stdout, /^__proto__\t.*title/m);
});

t.test('the text of a damaged file stays data in its error', async (t) => {
  writeFileSync('broken.jsonl', `${readFileSync('names.jsonl')}{${TEXTS.at(-1)}\n`);
  await checkOnTerminal(t, ['convert', 'broken.jsonl', 'broken'], 1);
});

t.test('none of it ran, or changed what objects inherit', async (t) => {
  t.same([globalThis.escaped, inherited()], [undefined, INHERITED]);
});

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import t from 'tap';
import { ZEBRA, zebra } from './zebra.ts';

const ROWS = 40_000;
const lines = (tag) => Array.from({ length: ROWS }, (_, i) => `${(i * 7919) % ROWS},${tag} ${i}\n`).join('');

/** Its process sends itself SIGNAL, or throws, at row AT. By then the rows before it have been written or spilled. */
const TRAP = `let calls = 0;
export function pass(n) {
  if (++calls !== Number(process.env.AT)) return n;
  if (!process.env.SIGNAL) throw new Error('the trap was sprung');
  process.kill(process.pid, process.env.SIGNAL);
  return n;
}
pass.outputSchema = 'n:int';`;

/** Kills its process just before rename number AT. */
const DIE_AT_RENAME = `const fs = require('node:fs');
let renames = 0;
for (const [owner, name] of [[fs, 'renameSync'], [fs, 'rename'], [fs.promises, 'rename']]) {
  const rename = owner[name];
  owner[name] = (...args) => {
    if (++renames === Number(process.env.AT)) process.kill(process.pid, 'SIGKILL');
    return rename(...args);
  };
}`;

t.chdir(
  t.testdir({
    'a.csv': lines('a'),
    'b.csv': lines('b'),
    'old.csv': 'n\n1\n',
    'new.csv': 'n\n2\n3\n',
    'trap.mjs': TRAP,
    'die.cjs': DIE_AT_RENAME,
    spill: {},
  }),
);

function start(args, { env = {}, node = [] } = {}) {
  const child = spawn(process.execPath, [...node, ZEBRA, ...args], {
    env: { ...process.env, TMPDIR: resolve('spill'), ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = Promise.all([once(child, 'close'), child.stderr.toArray()]);
  return { child, ended: ended.then(([[status, signal], pieces]) => ({ status, signal, stderr: pieces.join('') })) };
}

const rowsOf = async (path) => (await zebra(['cat', path])).stdout;
const leftovers = () => [...readdirSync('.').filter((name) => name.startsWith('.')), ...readdirSync('spill')];
const copyOf = (name, times) => [
  'convert',
  Array(times).fill(name).join(),
  '--schema',
  'n:int, s:string',
  '--no-header',
];

/** Resolves once the writer has begun a part. */
async function midWrite(output, { child }) {
  const hasPart = () => readdirSync(`.${output}.zebra-tmp`, { recursive: true }).some((path) => /CG0\/./.test(path));
  while (child.exitCode === null && !(existsSync(`.${output}.zebra-tmp`) && hasPart()))
    await new Promise((resume) => setTimeout(resume, 5));
}

for (const overwrite of [[], ['--overwrite']]) {
  const before = overwrite.length > 0 ? '1\n' : '';
  const prepare = (output) => overwrite.length > 0 && zebra(['convert', 'old.csv', output]);

  t.test(`a signal in mid-write changes nothing ${overwrite}`, async (t) => {
    for (const [signal, end] of [
      ['SIGKILL', { signal: 'SIGKILL' }],
      ['SIGINT', { status: 130 }],
    ]) {
      const output = `${signal}${overwrite}`;
      await prepare(output);
      const writer = start([...copyOf('a.csv', 1000), output, ...overwrite]);
      await midWrite(output, writer);
      writer.child.kill(signal);
      t.has(await writer.ended, end);
      t.same(leftovers(), signal === 'SIGKILL' ? [`.${output}.zebra-tmp`] : []);
      t.equal(await rowsOf(output), before);
      t.has(await zebra(['convert', 'new.csv', output, ...overwrite]), { status: 0 });
      t.same([await rowsOf(output), leftovers()], ['2\n3\n', []], 'the next write succeeds, and tidies up');
    }
  });

  t.test(`a kill at each rename leaves the old table or the new one ${overwrite}`, async (t) => {
    const seen = new Set();
    for (let at = 1, signal = 'SIGKILL'; signal === 'SIGKILL'; at++) {
      const output = `rename-${at}${overwrite}`;
      await prepare(output);
      const options = { env: { AT: at }, node: ['--require', './die.cjs'] };
      ({ signal } = await start(['convert', 'new.csv', output, ...overwrite], options).ended);
      seen.add(await rowsOf(output));
      await zebra(['convert', 'new.csv', output, '--overwrite']);
    }
    t.same([[...seen], leftovers()], [[before, '2\n3\n'], []]);
  });

  t.test(`racing writers leave one whole table ${overwrite}`, async (t) => {
    const output = `raced${overwrite}`;
    const racers = ['a.csv', 'b.csv'].map((name) => start([...copyOf(name, 2), output, ...overwrite]).ended);
    const ends = await Promise.all(racers);
    t.same(ends.map(({ status }) => status).sort(), overwrite.length > 0 ? [0, 0] : [0, 1]);
    for (const { status, stderr } of ends) t.match(stderr, status === 0 ? /^wrote/ : /already exists/);
    const rows = (await rowsOf(output)).replaceAll('\t', ',');
    const winners = ['a', 'b'].filter((_, i) => ends[i].status === 0);
    t.ok(winners.some((tag) => rows === lines(tag).repeat(2)));
    t.same(leftovers(), []);
  });
}

t.test('a run that spills leaves nothing when it is stopped or fails', async (t) => {
  writeFileSync(
    'sort.pig',
    `REGISTER 'trap.mjs' USING javascript AS trap;
    rows = LOAD '${Array(10).fill('a.csv')}' USING PigStorage(',') AS (n:int, s:chararray);
    passed = FOREACH rows GENERATE trap.pass(n) AS n, s;
    sorted = ORDER passed BY n;
    STORE sorted INTO 'sorted' USING org.apache.hadoop.zebra.pig.TableStorer('');`,
  );
  const sort = (env) =>
    start(['pig', '--memory', '1MB', '--threads', '1', 'sort.pig'], { env: { AT: 5 * ROWS, ...env } }).ended;
  for (const [env, end] of [
    [{ TMPDIR: resolve('missing') }, { status: 1, stderr: /cannot write a spill file in .*missing.*raise --memory/s }],
    [{ SIGNAL: 'SIGINT' }, { status: 130, stderr: /^cancelled\n$/ }],
    [{}, { status: 1, stderr: /the trap was sprung/ }],
  ]) {
    t.match(await sort(env), end);
    t.same([existsSync('sorted'), leftovers()], [false, []]);
  }
  t.has(await sort({ SIGNAL: 'SIGKILL' }), { signal: 'SIGKILL' });
  t.same([existsSync('sorted'), readdirSync('spill')], [false, []], 'spill files go even with a killed process');
});

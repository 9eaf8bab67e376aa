import { existsSync, readdirSync, statSync } from 'node:fs';
import t from 'tap';
import { parseSchema } from '../../lib/schema/schema-string.ts';
import { INT, mapOf, OPEN_RECORD, STRING } from '../../lib/schema/types.ts';
import { describeTable } from '../../lib/table/describe.ts';
import { openTableSink } from '../../lib/table/sink.ts';
import { writer } from '../../lib/table/tasks.ts';
import { fromRows } from '../../lib/vector/build.ts';
import { fixedVector } from '../../lib/vector/vector.ts';
import { fs, readTable, writeTable } from './tables.ts';

t.test('a row that cannot be stored is named, and nothing is left', async (t) => {
  const folder = t.testdir();
  const refuses = (schema, parts, options, message) =>
    t.rejects(writeTable(`${folder}/t`, schema, parts, options), { message });
  const sorted = { sortColumns: ['k'] };
  await refuses('k:int', [[[1]], [[2], [4], [3]]], sorted, /row 4 in ".*\/t": it is out of order/);
  await refuses('k:int', [[[1], [5]], [], [[4]]], sorted, /row 3 .* out of order/);
  await refuses('k:string', [[['a'], ['b'.repeat(70_000)]]], sorted, /row 2 .* 64 KiB/);
  await refuses('k:bytes', [[[{ type: INT, value: 1 }]]], sorted, /row 1 .* in "k", a value of the type int/);
  await refuses('r:record(a:int, b:int)', [[[[1, 2]]], [[[3, 4]], [null]]], { hint: '[r.a]' }, /row 3 .* "r" is null/);
  await refuses([{ name: '', type: STRING }], [], {}, /column \$0 has no name/);
  await refuses([{ name: 'a b', type: STRING }], [], {}, /cannot have the column "a b"/);
  await refuses('m:map(int)', [], { sortColumns: ['m'] }, /cannot be sorted by "m"/);
  t.strictSame(readdirSync(folder), []);
});

t.test('a null map that is split stays null', async (t) => {
  const path = `${t.testdir()}/t`;
  const rows = [[null], [new Map()], [new Map([['a', 1]])]];
  await writeTable(path, 'm:map(int)', [rows], { hint: '[m#{a}]' });
  t.strictSame(await readTable(path), rows);
});

t.test('values of other types are split and sorted where nothing is lost', async (t) => {
  const path = `${t.testdir()}/t`;
  const row = [
    { type: INT, value: 7 },
    { type: mapOf(INT), value: new Map([['a', 1]]) },
  ];
  await writeTable(path, 'k:long, m:map(bytes)', [[row]], { hint: '[m#{a}]', sortColumns: ['k'] });
  t.strictSame(await readTable(path), [[row[0], new Map([['a', { type: INT, value: 1 }]])]]);
  const tooLong = { type: OPEN_RECORD, value: [null, null, null] };
  await t.rejects(writeTable(`${path}2`, 'r:record(a, b)', [[[tooLong]]], { hint: '[r.a]' }), {
    code: 'table.wrong-type',
  });
});

t.test("the processor's NaN sorts last, as Java's does", async (t) => {
  const values = new Float64Array([1, 0]);
  new BigUint64Array(values.buffer)[1] = 0xfff8_0000_0000_0000n;
  const path = `${t.testdir()}/t`;
  await writeTable(path, 'k:double', [{ length: 2, columns: [fixedVector('double', values, null)] }], {
    sortColumns: ['k'],
  });
  t.strictSame(await readTable(path), [[1], [Number.NaN]]);
});

t.test('blocks are bounded, and cover the same rows in every group', async (t) => {
  const path = `${t.testdir()}/t`;
  const rows = Array.from({ length: 40_000 }, (_, i) => [i, i % 2 ? null : `v${i % 10}`]);
  await writeTable(path, 'n:int, s:string', [rows], { hint: '[n] SERIALIZE BY columnar' });
  t.match((await describeTable(fs, path)).groups, [
    { blocks: 3, columns: [{ nulls: 0, range: { min: 0, max: 39_999 } }] },
    { blocks: 3, columns: [{ nulls: 20_000, range: { min: 'v0', max: 'v8' } }] },
  ]);
  t.equal(JSON.stringify(await readTable(path)), JSON.stringify(rows));
});

t.test('parts are named in row order, and a task that ran twice leaves one', async (t) => {
  const [path, schema] = [`${t.testdir()}/t`, parseSchema('n:int')];
  const write = await (await openTableSink(fs, path, schema)).begin();
  for (const attempt of ['z', 'lost', 'a']) {
    const batches = (async function* () {
      yield fromRows([[attempt.charCodeAt(0)]], schema);
    })();
    for await (const piece of writer(write.job, { index: 0, attempt }, batches, { fs })) {
      if (attempt !== 'lost') await write.accept(piece);
    }
  }
  t.notOk(existsSync(path));
  await write.commit();
  t.strictSame(readdirSync(`${path}/CG0`), ['.meta', '.schema', 'part-00000', 'part-00001']);
  t.strictSame(await readTable(path), [[122], [97]]);
});

t.test('SECURE BY sets the mode of a group and no other', { skip: process.platform === 'win32' }, async (t) => {
  const path = `${t.testdir()}/t`;
  await writeTable(path, 'id:int, pin:string', [[[1, '0000']]], { hint: '[pin] AS vault SECURE BY perm:640' });
  const modes = ['vault', 'vault/.meta', 'vault/.schema', 'vault/part-00000'].map(
    (name) => statSync(`${path}/${name}`).mode & 0o777,
  );
  t.strictSame(modes, [0o750, 0o640, 0o640, 0o640]);
  t.equal(statSync(`${path}/CG0/.meta`).mode, statSync(`${path}/.btschema`).mode);
  await t.rejects(writeTable(`${path}2`, 'id:int', [], { hint: '[id] SECURE BY uid:nobodyatall' }), {
    name: 'FileError',
  });
  t.strictSame(readdirSync(`${path}/..`), ['t']);
});

t.test('a secured sort column does not leak through the keys in other groups', async (t) => {
  const path = `${t.testdir()}/t`;
  const sorted = (hint) => writeTable(path, 'id:int, pin:string', [[[1, '0000']]], { hint, sortColumns: ['pin'] });
  await t.rejects(sorted('[pin] SECURE BY perm:640; [id] SECURE BY gid:staff'), { code: 'table.secured-key' });
  await sorted('[pin] AS vault SECURE BY perm:600');
  t.equal(statSync(`${path}/CG0/part-00000`).mode & 0o777, 0o600);
});

t.test('whichever call fails, there is the old table or the new one', async (t) => {
  const folder = t.testdir();
  const quick = Object.create(fs, { sync: { value: async () => {} } });
  let [calls, failAt] = [0, 0];
  const failing = (target) =>
    new Proxy(
      {},
      {
        get: (_, name) =>
          typeof target[name] !== 'function'
            ? target[name]
            : async (...args) => {
                if (name !== 'close' && calls++ === failAt) throw new Error('injected');
                const result = await target[name](...args);
                return name === 'create' ? failing(result) : result;
              },
      },
    );
  const outcomes = new Set();
  for (; calls >= failAt; failAt++) {
    const path = `${folder}/t${failAt}`;
    await writeTable(path, 'n:int', [[[1]]], {}, quick);
    calls = 0;
    await writeTable(path, 'n:int', [[[2]], [[3]]], { overwrite: true }, failing(quick)).catch(() => {});
    outcomes.add(String(await readTable(path)));
  }
  t.strictSame([...outcomes].sort(), ['1', '2,3']);
});

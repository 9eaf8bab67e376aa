import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import t from 'tap';
import { ZEBRA } from './zebra.ts';

const IN_TERMINAL = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))';
const [CTRL_C, CTRL_D, UP] = ['\x03', '\x04', '\x1b[A'];

const cwd = t.testdir({
  'people.txt': 'Ada\t36\nBo\t20\n',
  'older.pig': 'older = FILTER people BY age > $age;',
  'spin.js': "function spin() { for (;;) print('spinning'); }",
  'spin.py': "def spin():\n    print('spinning')\n    while True: pass\n",
});
const history = path.join(cwd, 'history');

/** The built command on a real terminal. */
function shell(t) {
  const env = { ...process.env, TERM: 'xterm', ZEBRA_HISTORY: history };
  const child = spawn('python3', ['-c', IN_TERMINAL, process.execPath, ZEBRA, 'pig'], { cwd, env });
  t.teardown(() => child.kill());
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text;
  });
  /** Types some keys, and gives what has appeared once it matches. */
  async function type(keys: string, until = /\n.*grunt> $/) {
    screen = '';
    child.stdin.write(keys);
    const signal = AbortSignal.timeout(20_000);
    while (!until.test(stripVTControlCharacters(screen))) {
      await once(child.stdout, 'data', { signal }).catch(() => {
        throw new Error(`waited for ${until}, but saw ${JSON.stringify(screen)}`);
      });
    }
    return stripVTControlCharacters(screen).replaceAll('\r', '');
  }
  return { type, status: once(child, 'exit').then(([status]) => status) };
}

t.test('a session', async (t) => {
  const { type, status } = shell(t);
  await type('');
  await type("people = LOAD 'peo", /peo$/);
  await type('\t', /ple\.txt$/);
  await type("'\r", />> $/);
  await type('AS (name:chararray, age:int);\r');
  await type('x = FOREACH people GENERATE nam', /nam$/);
  await type('\t', /e$/);
  await type(';\r');
  t.match(await type('dump x\r'), '(Ada)\n(Bo)\n', 'lines continue, and Tab completes paths and fields');

  t.match(await type('x = FILTER people BY agee > 1;\r'), 'did you mean "age"?');
  t.match(await type('dump x\r'), '(Ada)\n(Bo)\n', 'a failed statement changes nothing');

  await type('x = FILTER\r', />> $/);
  await type(CTRL_C);
  t.match(await type('describe x\r'), 'x: {name: chararray}', 'Ctrl-C drops an unfinished statement');

  const pasted = 'run -param age=30 older.pig\rcat people.txt\rdump older\r';
  t.match(await type(pasted, /\(Ada,36\)[\s\S]*grunt> $/), 'Bo\t20\n(Ada,36)\n', 'pasted lines run in turn');

  await type("REGISTER 'spin.js' USING javascript AS js; REGISTER 'spin.py' USING jython AS py;\r");
  const endless = [
    ['FOREACH people GENERATE js.spin()', /spinning/],
    ['FOREACH people GENERATE py.spin()', /spinning/],
    ["STREAM people THROUGH `echo spin''ning > /dev/tty; sleep 60`", /spinning/],
  ] as const;
  for (const [operator, started] of endless) {
    await type(`y = ${operator}; STORE y INTO 'out';\r`, started);
    t.match(await type(CTRL_C), 'cancelled', `Ctrl-C stops ${operator}`);
  }
  t.notOk(fs.existsSync(path.join(cwd, 'out')));
  await type("set db.password 'hunter2'\r");
  t.match(await type('dump older\r'), '(Ada,36)', 'the shell goes on');
  await type('quit\r', /quit/);
  t.equal(await status, 0);
});

t.test('history lasts, without secrets', async (t) => {
  const { type, status } = shell(t);
  await type('');
  t.match(await type(UP + UP + UP, /sleep 60/), 'dump older');
  await type(CTRL_C);
  await type(CTRL_D, /\n/);
  t.equal(await status, 0);
  t.notMatch(fs.readFileSync(history, 'utf8'), 'hunter2');
  t.equal(fs.statSync(history).mode & 0o777, 0o600);
});

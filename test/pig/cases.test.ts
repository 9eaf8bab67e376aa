import fs from 'node:fs';
import path from 'node:path';
import t from 'tap';
import { type Case, casesByArea, comparable, prepareFolder, storedText } from './recorded-cases.ts';
import { zebraPig } from './run-in-folder.ts';

// fixtures/pig/README.md says how to pick cases, add flags and pin messages.
process.env.TZ = 'UTC';
const EXTRA_FLAGS = process.env.PIG_FLAGS?.split(' ') ?? [];

function messageFault({ stem }: Case, status: number, stderr: string) {
  if (status !== 1 || /\n\s+at /.test(stderr)) return `ended with status ${status}: ${stderr}`;
  if (process.env.PIN) fs.writeFileSync(`${stem}.err`, stderr);
  const pinned = fs.existsSync(`${stem}.err`) ? fs.readFileSync(`${stem}.err`, 'utf8') : '(nothing)';
  return stderr === pinned ? undefined : `said\n${stderr}but this is pinned\n${pinned}`;
}

/** Why the case fails, if it does. */
async function faultOf(recorded: Case, folder: string, script = recorded.script, args = recorded.args) {
  fs.writeFileSync(path.join(folder, 'script.pig'), script);
  const { status, stdout, stderr } = await zebraPig(folder, [...EXTRA_FLAGS, ...args, 'script.pig']);
  if (recorded.check !== 'error' && status !== 0) return stderr;
  const unsaid = recorded.mentions.find((text) => !stderr.includes(text));
  if (unsaid) return `does not mention ${unsaid}: ${stderr}`;
  if (recorded.check === 'error') return messageFault(recorded, status, stderr);
  const [got, wanted] = [stdout + storedText(folder), fs.readFileSync(`${recorded.stem}.out`, 'utf8')].map((text) =>
    comparable(text, recorded),
  );
  const at = [...got, undefined].findIndex((line, i) => line !== wanted[i]);
  return at < 0 ? undefined : `wanted ${wanted[at]}\nbut got ${got[at]}`;
}

/** What `-r` writes must need no macro and no parameter, and give the same rows. */
async function expandedFault(recorded: Case, folder: string, clear: () => void) {
  const { status, stderr } = await zebraPig(folder, ['-r', ...recorded.args, 'script.pig']);
  if (status !== 0) return stderr;
  const expanded = fs.readFileSync(path.join(folder, 'script.pig.expanded'), 'utf8');
  clear();
  if (/\bRETURNS\b|^IMPORT\b|%declare|%default/im.test(expanded)) return `not expanded: ${expanded}`;
  return (await faultOf(recorded, folder, expanded, []))?.replace(/^/, 'when expanded, ');
}

const expands = ({ name, check, args }: Case) =>
  /macro|^params/.test(name) && check !== 'error' && !args.includes('-r');

for (const [area, cases] of casesByArea(process.argv.slice(2))) {
  t.test(area, async (t) => {
    const folder = fs.realpathSync(t.testdir());
    const clear = prepareFolder(folder, area);
    for (const recorded of cases) {
      const fault =
        (await faultOf(recorded, folder)) ??
        (expands(recorded) ? await expandedFault(recorded, folder, clear) : undefined);
      t.equal(fault, undefined, recorded.name, { diagnostic: false });
      if (fault) t.comment(fault);
      clear();
    }
  });
}

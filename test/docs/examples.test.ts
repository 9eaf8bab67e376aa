import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { ZEBRA } from '../cli/zebra.ts';
import { anchorsOf, blocksOf, linksOf, PAGES } from './pages.ts';

function shell(cwd, commands) {
  const script = `zebra() { "$NODE" "$ZEBRA" "$@"; }\n${commands}`;
  const env = { PATH: process.env.PATH, NODE: process.execPath, ZEBRA };
  return spawnSync('bash', ['--norc', '-e', '-o', 'pipefail', '-c', script], { cwd, env, encoding: 'utf8' });
}

function succeeds(t, { place }, { status, stderr }) {
  t.equal(status, 0, place, { stderr });
}

// The test's folder is inside the package, so an example can import the package by its name.
const runSaved = (name, command) => (t, cwd, block) => {
  writeFileSync(join(cwd, name), block.code);
  succeeds(t, block, shell(cwd, `${command} ${name}`));
};

const RUNNERS = {
  sh: (t, cwd, block) => succeeds(t, block, shell(cwd, block.code.replace(/^npm .*/gm, ''))),
  pig: runSaved('example.pig', 'zebra pig'),
  js: runSaved('example.mjs', '"$NODE"'),
  ts: runSaved('example.mts', '"$NODE" --import=tsx'),
  console(t, cwd, { code, place }) {
    for (const [, command, shown] of code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm))
      t.equal(shell(cwd, `${command} 2>&1`).stdout, shown, place);
  },
};

for (const page of PAGES) {
  const blocks = blocksOf(page);
  const examples = blocks.filter(({ language, file }) => !file && language in RUNNERS);
  if (examples.length === 0) continue;
  t.test(`the examples in ${page}`, async (t) => {
    const cwd = t.testdir();
    cpSync('fixtures/demo', cwd, { recursive: true });
    for (const { file, code } of blocks) if (file) writeFileSync(join(cwd, file), code);
    for (const block of examples) RUNNERS[block.language](t, cwd, block);
  });
}

t.test('every link leads somewhere, and the README leads to every page', async (t) => {
  const isBroken = (page, link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  };
  t.same(
    PAGES.flatMap((page) =>
      linksOf(page)
        .filter((link) => isBroken(page, link))
        .map((link) => `${page}: ${link}`),
    ),
    [],
  );
  const listed = ['README.md', ...linksOf('README.md')];
  t.same(
    PAGES.filter((page) => !listed.includes(page)),
    [],
  );
});

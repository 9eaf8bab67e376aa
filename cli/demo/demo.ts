import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const folder = mkdtempSync(join(tmpdir(), 'zebra-demo-'));

function zebra(...args: string[]): void {
  console.log(`$ zebra ${args.map((arg) => (/^[\w.-]+$/.test(arg) ? arg : `'${arg}'`)).join(' ')}`);
  execFileSync(process.execPath, [resolve('dist/zebra.cjs'), ...args], { cwd: folder, stdio: 'inherit' });
}

const heading = (text: string): void => console.log(`\n# ${text}\n`);

try {
  cpSync('fixtures/demo', folder, { recursive: true });
  heading('A delimited file becomes a sorted table with three column groups');
  zebra('convert', 'visits.csv', 'visits', '--hint', '[country, revenue]; [page, device]', '--sort-by', 'country');
  heading('How it is stored');
  zebra('info', 'visits');
  heading('Some of its rows');
  zebra(
    'cat',
    'visits',
    '--columns',
    'country, page, revenue',
    '--where',
    'revenue > 85',
    '--limit',
    '5',
    '--format',
    'table',
  );
  heading('A Pig script queries it, and reads only the first group');
  console.log(readFileSync(join(folder, 'report.pig'), 'utf8'));
  zebra('pig', 'report.pig');
} finally {
  rmSync(folder, { recursive: true });
}

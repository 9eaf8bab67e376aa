import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

const HANG_MS = 30_000;

/** Fuzzes in an empty folder, in a process with a small heap that is killed if an attempt hangs. */
export async function fuzzCapped(folder, { only = [], first = 1, runs, hangMs = HANG_MS }) {
  const script = fileURLToPath(new URL('attempts.ts', import.meta.url));
  const child = fork(script, [JSON.stringify({ folder, only, first, runs })], {
    execArgv: ['--import=tsx', '--max-old-space-size=256'],
  });
  let watchdog: NodeJS.Timeout | undefined;
  const found = { attempts: 0, faults: [] };
  let current = 'writing the samples';
  child.on('message', ({ attempt, fault }) => {
    watchdog = watchdog?.refresh() ?? setTimeout(() => child.kill('SIGKILL'), hangMs);
    current = attempt ?? current;
    if (fault) found.faults.push(`${current}: ${fault}`);
    else found.attempts++;
  });
  const [status, signal] = await once(child, 'close');
  clearTimeout(watchdog);
  if (status !== 0) found.faults.push(`${current}: ${signal === 'SIGKILL' ? 'hung' : 'crashed'}`);
  return found;
}

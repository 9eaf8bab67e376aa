import { readFileSync, readlinkSync } from 'node:fs';
import { hostname, userInfo } from 'node:os';
import { LocalFileSystem } from '../local/local-file-system.ts';
import { codeOf } from '../local/system-errors.ts';
import type { Platform } from './platform.ts';

/** Only Linux has /proc, and a container's user may have no name. */
function ifAvailable(read: () => string): string | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Containers may share a host name, but not their process numbers. */
function machineName(): string {
  const namespace = ifAvailable(() => readlinkSync('/proc/self/ns/pid')) ?? '';
  return (hostname().slice(0, 64) + namespace).replace(/[^a-z0-9]/gi, '');
}

/** When the process started, which tells it from a later one with the same number. */
function startOf(pid: number): string | undefined {
  const status = ifAvailable(() => readFileSync(`/proc/${pid}/stat`, 'latin1'));
  const fields = status?.slice(status.lastIndexOf(')') + 2).split(' ');
  return fields?.[0] === 'Z' ? 'ended' : fields?.[19];
}

function isRunning(processName: string): boolean | undefined {
  const [machine, pid, start] = processName.split('_');
  if (machine !== machineName()) return undefined;
  try {
    // Signal 0 sends nothing: it only asks whether the process exists.
    process.kill(Number(pid), 0);
  } catch (error) {
    if (codeOf(error) === 'ESRCH') return false;
  }
  return (startOf(Number(pid)) ?? start) === start;
}

export const platform: Platform = {
  cwd: () => process.cwd(),
  localFileSystem: (locate) => new LocalFileSystem(locate),
  environment: () => process.env,
  upload: async (...args) => (await import('./node-upload.ts')).upload(...args),
  userName: () => ifAvailable(() => userInfo().username) ?? 'anonymous',
  processName: () => `${machineName()}_${process.pid}_${startOf(process.pid) ?? 0}`,
  isRunning,
};

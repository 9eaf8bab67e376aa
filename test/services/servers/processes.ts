import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const LOOPBACK = '127.0.0.1';

/** Small, and quick to start. */
export const JVM_OPTIONS = ['-Xmx512m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1'];

const START_TIMEOUT_MS = 300_000;

export interface Server {
  /** Resolves once `isReady` does with true; fails, with the end of the log, if the process ends first. */
  ready(isReady: () => Promise<boolean> | boolean): Promise<void>;
  stop(): Promise<void>;
}

/** Distinct ports that were free a moment ago. */
export async function freePorts(count: number): Promise<number[]> {
  const listeners = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(listeners.map((listener) => once(listener, 'listening')));
  const ports = listeners.map((listener) => (listener.address() as AddressInfo).port);
  await Promise.all(listeners.map((listener) => once(listener.close(), 'close')));
  return ports;
}

export function writeConfig(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

export function writeSiteFile(path: string, properties: Record<string, string | number | boolean>): void {
  const lines = Object.entries(properties).map(
    ([name, value]) => `  <property><name>${name}</name><value>${value}</value></property>\n`,
  );
  writeConfig(path, `<?xml version="1.0"?>\n<configuration>\n${lines.join('')}</configuration>\n`);
}

/** Starts a program at low priority in the log's folder. It is stopped by its process id, at the latest on exit. */
export function startServer(command: string[], log: string, env: NodeJS.ProcessEnv = process.env): Server {
  const output = openSync(log, 'a');
  const child = spawn('nice', command, { cwd: dirname(log), env, stdio: ['ignore', output, output] });
  closeSync(output);
  const kill = (): boolean => child.kill('SIGKILL');
  process.on('exit', kill);
  const ended = once(child, 'exit').then(() => process.off('exit', kill));
  return {
    async ready(isReady) {
      for (const deadline = Date.now() + START_TIMEOUT_MS; !(await isReady()); await sleep(250)) {
        if (child.exitCode === null && child.signalCode === null && Date.now() < deadline) continue;
        kill();
        throw new Error(`a server did not start; ${log} ends:\n${readFileSync(log, 'utf8').slice(-3000)}`);
      }
    },
    async stop() {
      kill();
      await ended;
    },
  };
}

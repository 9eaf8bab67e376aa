/*
 * Installs and starts the real servers, runs the tests in this folder against them, and stops them.
 *
 *   npm run test:services                 every test
 *   npm run test:services -- hdfs         those whose name holds a word
 *   npm run test:services -- --serve      no tests: prints ZEBRA_SERVICES, and keeps the servers up until Ctrl-C
 *
 * With ZEBRA_SERVICES set, the servers that it names are used.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startHdfs } from './servers/hdfs.ts';
import { installHdfs, installSpark } from './servers/install.ts';
import { startMetastore } from './servers/metastore.ts';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const TIMEOUT_SECONDS = 1800;

/** Servers stop when this process exits, however it does. */
async function startServices(): Promise<string> {
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  installHdfs();
  installSpark();
  const folder = mkdtempSync(join(tmpdir(), 'zebra-services-'));
  const [hdfs, metastore] = await Promise.all([startHdfs(join(folder, 'hdfs')), startMetastore(join(folder, 'hive'))]);
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return JSON.stringify({ hdfs, metastore });
}

async function runTests(words: string[], services: string): Promise<string[]> {
  const failed: string[] = [];
  for (const name of readdirSync(HERE).filter((file) => file.endsWith('.test.ts'))) {
    if (words.length > 0 && !words.some((word) => name.includes(word))) continue;
    const env = { ...process.env, ZEBRA_SERVICES: services, TAP_TIMEOUT: String(TIMEOUT_SECONDS) };
    const [status] = await once(
      spawn(process.execPath, ['--import=tsx', join(HERE, name)], { env, stdio: 'inherit' }),
      'exit',
    );
    if (status !== 0) failed.push(name);
  }
  return failed;
}

const words = process.argv.slice(2);
const services = process.env.ZEBRA_SERVICES ?? (await startServices());
if (words.includes('--serve')) console.log(`export ZEBRA_SERVICES='${services}'`);
else {
  const failed = await runTests(words, services);
  console.log(failed.length > 0 ? `failed: ${failed.join(', ')}` : 'the service tests passed');
  process.exit(failed.length > 0 ? 1 : 0);
}

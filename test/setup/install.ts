import { spawnSync } from 'node:child_process';
import { findProgram, installAdvice, PROGRAMS } from './programs.ts';

const aptGet = (...args) =>
  spawnSync('apt-get', args, { stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
    .status === 0;

const missing = Object.keys(PROGRAMS).filter((name) => !findProgram(name));
if (missing.length > 0) {
  const isInstalled =
    process.getuid?.() === 0 && aptGet('update') && aptGet('install', '-y', '--no-install-recommends', ...missing);
  if (!isInstalled) console.error(installAdvice(missing));
}

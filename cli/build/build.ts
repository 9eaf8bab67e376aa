import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
import { buildCore } from './core.ts';
import { buildBrowser, buildDeclarations, writeModuleEntry } from './library.ts';
import { buildNotebook } from './notebook.ts';
import { buildVendors } from './vendor.ts';
import { warmUp } from './warm-up.ts';

function writeLaunchers(): void {
  writeFileSync('dist/load.cjs', transformSync(readFileSync('cli/build/load.cts', 'utf8'), { loader: 'ts' }).code);
  const entries = "require('./load.cjs').entries";
  writeFileSync('dist/zebra.cjs', `#!/usr/bin/env node\n${entries}.command();\n`, { mode: 0o755 });
  writeFileSync('dist/worker.cjs', `${entries}.worker();\n`);
  writeFileSync('dist/spark-worker.cjs', `${entries}.sparkWorker();\n`);
  writeFileSync('dist/index.cjs', "module.exports = require('./load.cjs').library();\n");
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/vendor', { recursive: true });
await buildVendors(await buildCore());
writeLaunchers();
cpSync('lib/spark/jvm', 'dist/spark', { recursive: true });
warmUp();
writeModuleEntry();
buildDeclarations();
await buildBrowser();
await buildNotebook();

import { build } from 'esbuild';

await build({
  entryPoints: { zebra: 'cli/main.ts', worker: 'lib/engine/threads/worker.ts' },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  define: { 'import.meta.url': 'bundleUrl' },
  banner: {
    js: "#!/usr/bin/env node\n'use strict';const bundleUrl = require('node:url').pathToFileURL(__filename).href;",
  },
  logLevel: 'warning',
});

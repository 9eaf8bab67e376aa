import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesFor, packagesIn } from './vendor.ts';

/** The page, a report's script and their style, with every library inside, so that they need no network. */
export async function buildNotebook(): Promise<void> {
  const { metafile } = await build({
    entryPoints: {
      page: 'lib/notebook/page/main.tsx',
      report: 'lib/notebook/page/report.tsx',
      style: 'lib/notebook/page/styles/index.css',
    },
    outdir: 'dist/notebook',
    bundle: true,
    minify: true,
    target: 'es2023',
    metafile: true,
    logLevel: 'warning',
  });
  writeFileSync('dist/notebook/NOTICES.txt', noticesFor(packagesIn(metafile)));
  writeFileSync('dist/notebook/kernel.cjs', "require('../load.cjs').entries.notebookKernel();\n");
}

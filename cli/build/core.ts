/*
 * The command, the workers and the library are one set of chunks, split wherever the source loads
 * something on use. Each chunk becomes a plain function, which load.cts compiles from its own code
 * cache only when it is needed. Node's loader of ES modules would cost more than a small run does.
 */
import { writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename } from 'node:path';
import { build, type Plugin, transform } from 'esbuild';
import { NODE_BUNDLE, vendorFile } from './vendor.ts';

const ENTRY_POINTS = { entries: 'cli/build/entries.ts', library: 'lib/api/index.ts' };

/** Points each package at its own bundle. */
function vendored(used: Set<string>): Plugin {
  return {
    name: 'vendored',
    setup(builder): void {
      builder.onResolve({ filter: /^[#@a-z]/ }, ({ path, kind }) => {
        if (kind === 'entry-point' || isBuiltin(path) || import.meta.resolve(path).endsWith('.ts')) return undefined;
        used.add(path);
        return { path: `./vendor/${vendorFile(path)}.cjs`, external: true };
      });
    },
  };
}

/** What an import clause binds, as the left side of a declaration. */
function patternOf(clause: string): string {
  if (clause.startsWith('* as ')) return clause.slice('* as '.length);
  const [, byDefault, named = ''] = /^(\w+)?(?:, )?(?:\{(.*)\})?$/s.exec(clause) as string[];
  return `{ ${byDefault ? `default: ${byDefault},` : ''} ${named.replaceAll(' as ', ': ')} }`;
}

/** esbuild starts a line with each import and export, and writes them in one way. */
async function asFunction(chunk: string): Promise<string> {
  const body = chunk
    .replace(/^import ("[^"]+");$/gm, '__load($1);')
    .replace(/^import ([^;]+) from ("[^"]+");$/gm, (_, clause, path) => `const ${patternOf(clause)} = __load(${path});`)
    .replace(/^export \{([^}]*)\};$/m, (_, names: string) => `return {${names.replace(/(\S+) as (\w+)/g, '$2: $1')}};`)
    .replace(/(?<![\w.$'"`])import\(/g, '__loadLater(')
    .replace(/\b__loadLater\((?!")/g, '__import(');
  // No name in the source starts with two underscores, so none hides these.
  const wrapped = `(function (__load, __loadLater, __import, bundleUrl) { 'use strict'; ${body} })`;
  const { code } = await transform(wrapped, { minifyWhitespace: true, lineLimit: 200 });
  // esbuild leaves regular expressions as they are, and with no wide character an offset is a byte.
  return code.replace(/[^\0-~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Writes dist/core.js, the chunks after a line that says where each is, and gives the packages that they import. */
export async function buildCore(): Promise<string[]> {
  const used = new Set<string>();
  const { outputFiles } = await build({
    ...NODE_BUNDLE,
    entryPoints: ENTRY_POINTS,
    format: 'esm',
    splitting: true,
    outdir: 'dist',
    minifySyntax: true,
    plugins: [vendored(used)],
    write: false,
  });
  const chunks = await Promise.all(outputFiles.map(({ text }) => asFunction(text)));
  let end = 0;
  const places = outputFiles.map(({ path }, i) => {
    end += chunks[i].length;
    return [`./${basename(path)}`, [end - chunks[i].length, end]];
  });
  writeFileSync('dist/core.js', `//${JSON.stringify(Object.fromEntries(places))}\n${chunks.join('')}`);
  return [...used];
}

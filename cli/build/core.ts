import { writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { build, type Plugin, transform } from 'esbuild';
import { restoreConstants } from './constants.ts';
import { NODE_BUNDLE, vendorFile } from './vendor.ts';

/** Replaces each package by a module that requires its own bundle, so that it is read only when it is used. */
function vendored(used: Set<string>): Plugin {
  return {
    name: 'vendored',
    setup(builder): void {
      builder.onResolve({ filter: /.*/, namespace: 'vendored' }, ({ path }) => ({ path, external: true }));
      builder.onResolve({ filter: /^[@a-z]/ }, ({ path, kind }) => {
        const isPlainRequire = kind === 'entry-point' || (isBuiltin(path) && kind !== 'dynamic-import');
        return isPlainRequire ? undefined : { path, namespace: 'vendored' };
      });
      builder.onResolve({ filter: /^#/ }, ({ path }) => {
        const isPackage = !import.meta.resolve(path).endsWith('.ts');
        return isPackage ? { path, namespace: 'vendored' } : undefined;
      });
      builder.onLoad({ filter: /.*/, namespace: 'vendored' }, ({ path }) => {
        if (isBuiltin(path)) return { contents: `module.exports = require('${path}');` };
        used.add(path);
        const file = `./vendor/${vendorFile(path)}.cjs`;
        return { contents: `export * from '${file}'; export { default } from '${file}';` };
      });
    },
  };
}

/** Writes dist/core.js, the function that load.cts calls, and gives the packages that it imports. */
export async function buildCore(): Promise<string[]> {
  const used = new Set<string>();
  const { outputFiles } = await build({
    ...NODE_BUNDLE,
    entryPoints: ['cli/build/entries.ts'],
    plugins: [vendored(used)],
    write: false,
  });
  const { code, define } = restoreConstants(outputFiles[0].text);
  const minified = await transform(code, { define, minifyWhitespace: true, minifySyntax: true, lineLimit: 200 });
  const body = minified.code
    .replace(/(?<![\w.$'"`])import\(/g, '__nativeImport(')
    // esbuild leaves regular expressions as they are, and one wide character would make reading the file five times slower.
    .replace(/[^\0-~]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
  writeFileSync('dist/core.js', `(function (module, require, bundleUrl, __nativeImport) {${body}})`);
  return [...used];
}

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { build, type Plugin } from 'esbuild';

const require = createRequire(import.meta.url);

/** `import` and `require` give the same classes, because the module only passes on what the CommonJS file exports. */
export function writeModuleEntry(): void {
  const names = Object.keys(require(resolve('dist/index.cjs')));
  writeFileSync(
    'dist/index.js',
    `import library from './index.cjs';\n\nexport const { ${names.join(', ')} } = library;\n`,
  );
}

/** The declarations are marked as CommonJS, which modules of both kinds may import. */
export function buildDeclarations(): void {
  const tsc = join(dirname(require.resolve('typescript/package.json')), 'bin/tsc');
  execFileSync(process.execPath, [tsc, '--project', 'cli/build/tsconfig.json'], { stdio: 'inherit' });
  for (const name of readdirSync('dist/types', { recursive: true, encoding: 'utf8' })) {
    const path = join('dist/types', name);
    if (name.endsWith('.d.ts'))
      writeFileSync(path, readFileSync(path, 'utf8').replace(/(['"]\.[^'"]*)\.ts(['"])/g, '$1.js$2'));
  }
  writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
  writeFileSync('dist/index.d.ts', "export * from './types/lib/api/index.js';\n");
  writeFileSync('dist/index.d.cts', "export * from './types/lib/api/index.js';\n");
  writeFileSync('dist/browser.d.ts', "export * from './types/lib/api/browser.js';\n");
}

/** Browsers cannot import WebAssembly as a module yet, so its bytes go into the bundle. */
const inlineWasm: Plugin = {
  name: 'inline-wasm',
  setup(builder): void {
    builder.onLoad({ filter: /\.wasm$/ }, ({ path }) => {
      const bytes = readFileSync(path);
      const wasm = new WebAssembly.Module(bytes);
      const needs = [...new Set(WebAssembly.Module.imports(wasm).map(({ module }) => JSON.stringify(module)))];
      const lines = [
        ...needs.map((module, i) => `import * as needed${i} from ${module};`),
        `const bytes = Uint8Array.from(atob('${bytes.toString('base64')}'), (char) => char.charCodeAt(0));`,
        `const { instance } = await WebAssembly.instantiate(bytes, { ${needs.map((module, i) => `${module}: needed${i}`)} });`,
        `export const { ${WebAssembly.Module.exports(wasm).map(({ name }) => name)} } = instance.exports;`,
      ];
      return { contents: lines.join('\n'), resolveDir: dirname(path) };
    });
  },
};

/** One file that a page can import as it is. */
export async function buildBrowser(): Promise<void> {
  await build({
    entryPoints: ['lib/api/browser.ts'],
    outfile: 'dist/browser.js',
    bundle: true,
    format: 'esm',
    platform: 'browser',
    target: 'es2022',
    plugins: [inlineWasm],
    logLevel: 'warning',
  });
}

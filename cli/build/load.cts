// Runs the bundle with the V8 code cache that the build made. V8 ignores a cache from another version.
const { readFileSync, writeFileSync } = require('node:fs') as typeof import('node:fs');
const { Script } = require('node:vm') as typeof import('node:vm');

const filename = `${__dirname}/core.js`;
const cachePath = `${__dirname}/core.${process.arch}.cache`;

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cachePath);
  } catch {
    return undefined;
  }
}

const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: readCache() });
const core = { exports: {} };
const bundleUrl = require('node:url').pathToFileURL(filename).href;
// A script has no import() of its own without an experimental flag, so it borrows this module's.
script.runInThisContext()(core, require, bundleUrl, (specifier: string) => import(specifier));

module.exports = { entries: core.exports, saveCache: () => writeFileSync(cachePath, script.createCachedData()) };

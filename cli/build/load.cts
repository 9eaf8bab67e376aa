// Runs the chunks of core.js, each with the V8 code cache that the build made. V8 ignores a cache from another version.
const { existsSync, readFileSync, writeFileSync } = require('node:fs') as typeof import('node:fs');
const { Script } = require('node:vm') as typeof import('node:vm');

/** A line of JSON that gives each chunk's range in the bytes after it. */
function readIndexed(path: string): (name: string) => Buffer | undefined {
  const bytes = readFileSync(path);
  const first = bytes.indexOf('\n') + 1;
  const ranges: Record<string, [number, number]> = JSON.parse(bytes.toString('latin1', '//'.length, first));
  return (name) => ranges[name] && bytes.subarray(first + ranges[name][0], first + ranges[name][1]);
}

const corePath = `${__dirname}/core.js`;
const cachePath = `${__dirname}/core.${process.arch}.cache`;
const sourceOf = readIndexed(corePath);
const cacheOf = existsSync(cachePath) ? readIndexed(cachePath) : () => undefined;
const bundleUrl = require('node:url').pathToFileURL(corePath).href;
const loaded = new Map<string, { script: import('node:vm').Script; exports: unknown }>();

function load(name: string): unknown {
  const known = loaded.get(name);
  if (known) return known.exports;
  const source = sourceOf(name);
  if (!source) return require(name);
  const script = new Script(source.toString('latin1'), { filename: name, cachedData: cacheOf(name) });
  const exports = script.runInThisContext()(load, loadLater, importModule, bundleUrl);
  loaded.set(name, { script, exports });
  return exports;
}

const loadLater = async (name: string): Promise<unknown> => load(name);

// A script has no import() of its own without an experimental flag, so it borrows this module's.
const importModule = (specifier: string): Promise<unknown> => import(specifier);

function saveCache(): void {
  const caches = [...loaded.values()].map(({ script }) => script.createCachedData());
  let end = 0;
  const ranges = [...loaded.keys()].map((name, i) => {
    end += caches[i].length;
    return [name, [end - caches[i].length, end]];
  });
  writeFileSync(
    cachePath,
    Buffer.concat([Buffer.from(`//${JSON.stringify(Object.fromEntries(ranges))}\n`), ...caches]),
  );
}

module.exports = { entries: load('./entries.js'), library: () => load('./library.js'), saveCache };

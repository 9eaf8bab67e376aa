import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { writeTable } from '../../lib/api/index.ts';
import { launchChromium } from '../setup/programs.ts';

const root = fileURLToPath(new URL('../..', import.meta.url));
const folder = t.testdir();
const served = [];

/** A plain static server: ranges, and no listings. */
const server = createServer(({ url, method, headers }, response) => {
  if (url === '/') return response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html>');
  const path = /^\/(dist|fixtures)\//.test(url) ? root + url : folder + url;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
  const whole = readFileSync(path);
  const [, from = 0, to] = /^bytes=(\d+)-(\d*)$/.exec(headers.range) ?? [];
  const body = whole.subarray(Number(from), to ? Number(to) + 1 : undefined);
  if (method === 'GET') served.push({ url, isRanged: headers.range !== undefined });
  response.writeHead(headers.range ? 206 : 200, {
    'content-type': url.endsWith('.js') ? 'text/javascript' : 'application/octet-stream',
    'content-length': body.length,
    ...(headers.range && { 'content-range': `bytes ${from}-${Number(from) + body.length - 1}/${whole.length}` }),
  });
  return response.end(body);
}).listen(0, '127.0.0.1');
await once(server, 'listening');
t.teardown(() => server.close());

const rows = Array.from({ length: 3000 }, (_, i) => ({
  id: 2n ** 60n + BigInt(i),
  word: `é${i}`,
  tags: { k: i },
  unread: 'x',
}));
const hint =
  '[id] COMPRESS BY lz4 SERIALIZE BY columnar; [word] COMPRESS BY gz; [tags] COMPRESS BY lzo; [unread] AS unread';
await writeTable(`${folder}/table`, rows, { schema: 'id:long, word:string, tags:map(int), unread:string', hint });

const browser = await launchChromium();
t.teardown(() => browser.close());
const page = await browser.newPage();
await page.goto(`http://127.0.0.1:${server.address().port}/`);

const read = (path, options) =>
  page.evaluate(`(async () => {
    const { openTable } = await import('/dist/browser.js');
    const rows = [];
    for await (const row of (await openTable(${JSON.stringify(path)})).rows(${JSON.stringify(options)})) rows.push(row);
    return rows;
  })()`);

t.test('Chromium reads tables by URL', async (t) => {
  t.same(
    await read('table', { columns: 'id, word, tags' }),
    rows.map(({ unread, ...row }) => row),
    'every codec and serializer',
  );
  const parts = served.filter(({ url }) => url.includes('/part'));
  t.ok(
    parts.length > 0 && parts.every(({ url, isRanged }) => isRanged && !url.includes('unread')),
    'by ranges, and only the groups needed',
  );
  t.equal((await read('fixtures/tables/tiny', { limit: 1 })).length, 1, 'a table from Apache Zebra');
  await t.rejects(read('nowhere', {}), /nowhere/);
});

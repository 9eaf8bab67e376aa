import { writeFileSync } from 'node:fs';
import { Tallies } from '../../lib/diagnostics/tally.ts';
import { findFormat, findReader, findWriter, formatOfPath } from '../../lib/formats/registry.ts';
import { expandFiles } from '../../lib/fs/glob.ts';
import { openFileSystem } from '../../lib/fs/open.ts';
import { parseSchema, printSchema } from '../../lib/schema/schema-string.ts';
import { columnsOf } from '../../lib/schema/types.ts';
import { fromRows } from '../../lib/vector/build.ts';
import { toValues } from '../../lib/vector/read.ts';
import { slicesOf } from '../../lib/vector/slice.ts';

/** Reads and writes files in a folder, running each task in turn. */
export function textFiles(folder: string) {
  const fs = openFileSystem({ cwd: folder });

  async function scan(source, splitsOf = (plan) => plan.splits) {
    const context = { fs, properties: {}, tallies: new Tallies() };
    const fields = columnsOf(source.schema);
    const plan = await source.plan({ columns: fields.map((_, index) => ({ index })) });
    const rows = [];
    for (const { piece } of splitsOf(plan)) {
      for await (const batch of (await findReader(plan.reader))(plan.job, piece, context)) {
        const vectors = await batch.read([...fields.keys()], null);
        const columns = vectors.map((vector, i) => toValues(vector, fields[i].type));
        for (let row = 0; row < batch.length; row++) rows.push(columns.map((values) => values[row]));
      }
    }
    const tallies = context.tallies.drain();
    return { rows, tallies, warnings: [...(source.warnings ?? []), ...tallies].map(({ code }) => code) };
  }

  async function open(name, options = {}) {
    const schema = typeof options.schema === 'string' ? parseSchema(options.schema) : options.schema;
    const format = await findFormat(formatOfPath(name));
    return format.openSource(fs, await expandFiles(fs, name), { ...options, schema });
  }

  async function read(name, options = {}) {
    const source = await open(name, options);
    return { schema: printSchema(source.schema), ...(await scan(source)) };
  }

  const put = (name, content) => writeFileSync(`${folder}/${name}`, content);

  async function write(name, schema, rows, options = {}) {
    const format = await findFormat(formatOfPath(name));
    const run = await (
      await format.openSink({ kind: 'file', fs, path: name, overwrite: true }, schema, options)
    ).begin();
    const batches = slicesOf(fromRows(rows, schema), options.batchRows ?? 7);
    try {
      const writer = await findWriter(run.writer);
      for await (const piece of writer(run.job, { index: 0, attempt: 'a' }, batches, { fs })) await run.accept(piece);
      await run.commit();
    } catch (error) {
      await run.abort();
      throw error;
    }
  }

  function parse(name, content, options = {}) {
    put(name, content);
    return read(name, options);
  }

  return { fs, open, parse, put, read, scan, write };
}

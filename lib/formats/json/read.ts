import type { Entry, FileSystem } from '../../fs/file-system.ts';
import type { Field } from '../../schema/types.ts';
import { slice } from '../../vector/slice.ts';
import type { Reader, ScanBatch, TaskContext } from '../../vector/source.ts';
import { take } from '../../vector/take.ts';
import type { Vector } from '../../vector/vector.ts';
import type { FormatSource, ReadOptions } from '../format.ts';
import { readChunks, type TextRange } from '../text/chunks.ts';
import { checkUtf8, locatingFaults, throwLocated } from '../text/fault.ts';
import { batchRows } from '../text/fields.ts';
import { noColumns, openText, readHead, sample } from '../text/open-text.ts';
import { divideAtLines, divideAtRecords, type TextScan, textSource } from '../text/text-source.ts';
import { namedFields, Shape } from './infer.ts';
import { BARE, parseJson, splitFields } from './parse.ts';
import { type JsonFile, layoutOf, RowFinder } from './rows.ts';
import { strictRules } from './rules.ts';

interface JsonSettings {
  /** For an inferred schema, the same fields under the names of their keys. */
  keyed?: Field[];
  bytes: ReadOptions['bytes'];
}

const SAMPLE_BYTES = 2 * 2 ** 20;

async function inferFields(fs: FileSystem, files: JsonFile[], { inferFrom }: ReadOptions): Promise<Field[]> {
  const shape = new Shape();
  let rowCount = 0;
  await sample(fs, files, inferFrom === 'all' ? Number.POSITIVE_INFINITY : SAMPLE_BYTES, ({ layout }) => {
    const finder = new RowFinder(layout);
    return {
      cut: finder.cut,
      learn(chunk) {
        const rows = finder.rowsOf(chunk);
        rowCount += rows.length;
        shape.learn(rows);
      },
    };
  });
  if (rowCount === 0) throw noColumns(files);
  return shape.asFields();
}

export async function openSource(fs: FileSystem, entries: Entry[], options: ReadOptions): Promise<FormatSource> {
  const files: JsonFile[] = [];
  for (const entry of entries) {
    const file = await openText(fs, entry, options);
    files.push({ ...file, layout: layoutOf(await readHead(fs, file)) });
  }
  const keyed = options.schema ? undefined : await inferFields(fs, files, options);
  return textSource<JsonSettings, JsonFile>({
    reader: 'json',
    files,
    schema: options.schema ?? namedFields(keyed as Field[], 'value'),
    settings: { keyed, bytes: options.bytes },
    divide: (file) =>
      file.layout.kind === 'lines'
        ? divideAtLines(file)
        : divideAtRecords(fs, file, new RowFinder(file.layout).cut).catch((error) => throwLocated(fs, file, error)),
  });
}

async function* readRange(
  job: TextScan<JsonSettings>,
  range: TextRange,
  context: TaskContext,
): AsyncGenerator<ScanBatch> {
  const { keyed, bytes } = job.settings;
  const fields = keyed ?? (job.schema as Field[]);
  const rules = strictRules(keyed !== undefined, bytes, context.tallies);
  const finder = new RowFinder((range.file as JsonFile).layout);
  const size = batchRows(fields.length);
  for await (const chunk of readChunks(context.fs, range, finder.cut)) {
    checkUtf8(chunk);
    const all = finder.rowsOf(chunk);
    for (let start = 0; start < all.length; start += size) {
      const rows = slice(all, start, Math.min(all.length, start + size));
      const { field } = splitFields(rows, fields, '', rules, !keyed && fields.length === 1);
      const readColumn = (column: number, chosen: Int32Array | null): Vector => {
        const { name, type } = fields[column];
        return parseJson(
          chosen ? take(field(column), chosen) : field(column),
          type,
          name === BARE ? 'value' : name,
          rules,
        );
      };
      yield {
        length: rows.length,
        read: (positions, chosen) => positions.map((i) => readColumn(job.columns[i], chosen)),
      };
    }
  }
  if (range.end === range.file.size) finder.checkClosed();
}

export const reader: Reader<TextScan<JsonSettings>, TextRange[]> = async function* (job, ranges, context) {
  for (const range of ranges) yield* locatingFaults(context.fs, range.file, readRange(job, range, context));
};

import type { Entry, FileSystem } from '../../fs/file-system.ts';
import type { Field } from '../../schema/types.ts';
import { rowRange } from '../../vector/arrays.ts';
import type { Vector } from '../../vector/vector.ts';
import type { FormatSource, ReadOptions } from '../format.ts';
import { checkUtf8, throwLocated } from '../text/fault.ts';
import { noColumns, openText, readHead, sample } from '../text/open-text.ts';
import { recordReader } from '../text/record-reader.ts';
import { divideAtLines, divideAtRecords, textSource } from '../text/text-source.ts';
import { namedFields, Shape } from './infer.ts';
import { BARE, parseJson, splitFields } from './parse.ts';
import { type JsonFile, layoutOf, RowFinder } from './rows.ts';
import { strictRules } from './rules.ts';

interface JsonSettings {
  /** For an inferred schema, the same fields under the names of their keys. */
  keyed?: Field[];
  bytes: ReadOptions['bytes'];
}

async function inferFields(fs: FileSystem, files: JsonFile[], options: ReadOptions): Promise<Field[]> {
  const shape = new Shape();
  let rowCount = 0;
  await sample(fs, files, options, ({ layout }) => {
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
    divide: (file, splitBytes) =>
      file.layout.kind === 'lines'
        ? divideAtLines(file, splitBytes)
        : divideAtRecords(fs, file, new RowFinder(file.layout).cut, splitBytes).catch((error) =>
            throwLocated(fs, file, error),
          ),
  });
}

export const reader = recordReader<JsonSettings>(({ schema, settings: { keyed, bytes } }, range, { tallies }) => {
  const fields = keyed ?? (schema as Field[]);
  const rules = strictRules(keyed !== undefined, bytes, tallies);
  const finder = new RowFinder((range.file as JsonFile).layout);
  return {
    cut: finder.cut,
    parse(chunk) {
      checkUtf8(chunk);
      const rows = finder.rowsOf(chunk);
      const { field } = splitFields(rows, fields, '', rules, !keyed && fields.length === 1);
      const read = (column: number, chosen: Int32Array): Vector => {
        const { name, type } = fields[column];
        return parseJson(field(column, chosen), type, name === BARE ? 'value' : name, rules);
      };
      return { rows: rowRange(0, rows.length), read };
    },
    finish() {
      if (range.end === range.file.size) finder.checkClosed();
    },
  };
});

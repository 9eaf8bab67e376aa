import { DataError } from '../../diagnostics/errors.ts';
import type { FileSystem } from '../../fs/file-system.ts';
import { expandPaths } from '../../fs/glob.ts';
import { joinPath, parentOf } from '../../fs/paths.ts';
import { readFile } from '../../fs/whole-file.ts';
import {
  BYTES,
  collectionOf,
  type DataType,
  type Field,
  mapOf,
  OPEN_RECORD,
  recordOf,
  type Schema,
} from '../../schema/types.ts';
import { SHORT_STRING, TAGS } from '../../table/pig/tags.ts';
import { decodeText, encodeText } from '../../vector/utf8.ts';

/** Pig's ResourceSchema, as it lies in a `.pig_schema` file. */
interface StoredSchema {
  fields: { name: string | null; type: number; schema: StoredSchema | null }[];
}

const SCHEMA_FILE = '.pig_schema';

const TYPE_CODES = { ...TAGS, string: SHORT_STRING };

function innerFields(type: DataType): Field[] | null {
  if (type.kind === 'map') return type.value.kind === 'bytes' ? null : [{ name: '', type: type.value }];
  if (type.kind === 'collection') return [{ name: type.elementName ?? '', type: type.element }];
  return type.kind === 'record' ? type.fields : null;
}

function toStored(fields: Field[]): object {
  const stored = fields.map(({ name, type }) => {
    const inner = innerFields(type);
    return { name: name || null, type: TYPE_CODES[type.kind], description: null, schema: inner && toStored(inner) };
  });
  return { fields: stored, version: 0, sortKeys: [], sortKeyOrders: [] };
}

function typeOf(code: number, inner: Field[] | null): DataType {
  // Pig's codes 0 and 1, for an unknown type and for null, are read as bytearray.
  const kind =
    code <= 1 ? 'bytes' : (Object.keys(TYPE_CODES) as DataType['kind'][]).find((k) => TYPE_CODES[k] === code);
  if (!kind) throw new RangeError(`no type has the code ${code}`);
  if (kind === 'record') return recordOf(inner?.length ? inner : null);
  if (kind === 'map') return mapOf(inner?.[0]?.type ?? BYTES);
  if (kind !== 'collection') return { kind };
  const [element] = inner ?? [];
  return element?.type.kind === 'record' ? collectionOf(element.type, element.name) : collectionOf(OPEN_RECORD);
}

const fromStored = ({ fields }: StoredSchema): Field[] =>
  fields.map(({ name, type, schema }) => ({
    name: String(name ?? ''),
    type: typeOf(type, schema?.fields ? fromStored(schema) : null),
  }));

/** The schema that an earlier STORE left in the first folder that has one. */
export async function readSchemaFile(fs: FileSystem, location: string): Promise<Schema | null> {
  const entries = await expandPaths(fs, location);
  for (const folder of new Set(entries.map(({ path, isFolder }) => (isFolder ? path : parentOf(path))))) {
    const path = joinPath(folder, SCHEMA_FILE);
    if (!(await fs.stat(path))) continue;
    const text = decodeText(await readFile(fs, path));
    try {
      return fromStored(JSON.parse(text));
    } catch {
      throw new DataError('pig.schema-file', `${path} is not a Pig schema`, {
        help: "remove the file, or load with PigStorage's '-noschema' option",
      });
    }
  }
  return null;
}

export const missingSchemaFile = (location: string, help: string): DataError =>
  new DataError('pig.schema-file', `there is no ${SCHEMA_FILE} file for "${location}"`, { help });

/** The files that let a later LOAD, or a person, know the schema. */
export function schemaFiles(schema: Schema | null, delimiter: number): Record<string, Uint8Array> {
  if (!schema) return {};
  const header = schema.map(({ name }, i) => name || `$${i}`).join(String.fromCharCode(delimiter));
  return { [SCHEMA_FILE]: encodeText(JSON.stringify(toStored(schema))), '.pig_header': encodeText(`${header}\n`) };
}

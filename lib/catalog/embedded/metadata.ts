import type { Ajv } from 'ajv';
import schema from '../../../spec/catalog.schema.json' with { type: 'json' };
import { DataError } from '../../diagnostics/errors.ts';
import type { Database, Draft, Table } from '../catalog.ts';

export const VERSION = 1;

export interface DatabaseRecord extends Draft<Database> {
  tables: { name: string; id: string }[];
}

export interface PartitionRecord {
  values: string[];
  location?: string;
}

/** The documents of spec/catalog.schema.json. */
export interface Documents {
  names: { version: number; databases: DatabaseRecord[] };
  table: Omit<Draft<Table>, 'database' | 'name'> & { version: number; partitions: PartitionRecord[] };
}

let validators: Promise<Ajv> | undefined;

async function loadValidators(): Promise<Ajv> {
  const { Ajv } = await import('ajv');
  // Checking the schema itself would take longer than all the rest.
  return new Ajv({ meta: false, validateSchema: false, code: { optimize: false } }).addSchema(schema, 'catalog');
}

export function damagedCatalog(path: string, reason: string): DataError {
  return new DataError('catalog.damaged', `the catalog's metadata in "${path}" is damaged: ${reason}`, {
    help: "restore it from a backup; the tables' own files are not affected",
  });
}

function parseJson(path: string, text: string): { version?: unknown } {
  try {
    return Object(JSON.parse(text));
  } catch {
    throw damagedCatalog(path, 'it is not JSON');
  }
}

export async function parseDocument<Kind extends keyof Documents>(
  kind: Kind,
  path: string,
  text: string,
): Promise<Documents[Kind]> {
  const content = parseJson(path, text);
  if (typeof content.version === 'number' && content.version > VERSION) {
    const message = `"${path}" is in version ${content.version} of the catalog's format, and this release reads ${VERSION}`;
    throw new DataError('catalog.version', message, { help: 'upgrade zebra-tables' });
  }
  validators ??= loadValidators();
  const ajv = await validators;
  if (!ajv.validate(`catalog#/definitions/${kind}`, content)) {
    throw damagedCatalog(path, ajv.errorsText(ajv.errors, { dataVar: kind }));
  }
  const { partitions = [], partitionColumns = [] } = content as Partial<Documents['table']>;
  if (partitions.every(({ values }) => values.length === partitionColumns.length)) return content as Documents[Kind];
  throw damagedCatalog(path, 'a partition does not have one value for each partition column');
}

import type { DataType, Schema } from './types.ts';

export const COMPRESSORS = ['gz', 'lzo', 'lz4', 'none'] as const;
export const SERIALIZERS = ['pig', 'avro', 'columnar'] as const;

export type Compressor = (typeof COMPRESSORS)[number];
export type SerializerName = (typeof SERIALIZERS)[number];

/** What SECURE BY asks of a group's folder and files. */
export interface Security {
  uid?: string;
  gid?: string;
  /** The mode bits, such as 0o750. */
  perm?: number;
}

/** One column of a group: a column of the table, a field of a split record, or a share of a split map. */
export interface GroupColumn {
  /** Dotted for a split field, as the group's schema prints it. */
  name: string;
  type: DataType;
  /** The column's position in the table, then a field's position for each record that is entered. */
  path: number[];
  /** For the named share of a split map: the only keys that it holds. */
  keys?: string[];
  /** For the rest of a split map: the keys that other groups hold, unless their value is null. */
  keysElsewhere?: string[];
}

export interface ColumnGroup {
  name: string;
  columns: GroupColumn[];
  compressor: Compressor;
  serializer: SerializerName;
  security?: Security;
  /** Whether this is the group that holds whatever no other names. */
  isDefault: boolean;
}

/** Where a storage hint puts each part of a schema. Plain data, so that it can cross threads. */
export interface Layout {
  schema: Schema;
  groups: ColumnGroup[];
  /** The hint to store: as it was given, unless Apache Zebra would misread that spelling. */
  hint: string;
}

/** One column of a projection's result. */
export type ProjectedColumn = { name: string; type: DataType } & (
  | { kind: 'stored'; path: number[]; keys?: string[] }
  | { kind: 'source_table' }
  /** A name that the schema lacks, which reads as nulls. */
  | { kind: 'missing' }
);

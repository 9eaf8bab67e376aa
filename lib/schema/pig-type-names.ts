import type { DataType } from './types.ts';

const PIG_NAMES: Partial<Record<DataType['kind'], string>> = {
  bool: 'boolean',
  string: 'chararray',
  bytes: 'bytearray',
  record: 'tuple',
  collection: 'bag',
};

/** What Pig calls a type, without its members. */
export const typeName = ({ kind }: Pick<DataType, 'kind'>): string => PIG_NAMES[kind] ?? kind;

import type { SchemaElement } from 'hyparquet';
import { ELEMENT, type NamedShape, type Shape } from '../typed/shape.ts';

const LEAF_ELEMENTS: Partial<Record<Shape['kind'], Partial<SchemaElement>>> = {
  bool: { type: 'BOOLEAN' },
  int: { type: 'INT32' },
  long: { type: 'INT64' },
  float: { type: 'FLOAT' },
  double: { type: 'DOUBLE' },
  string: { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } },
  bytes: { type: 'BYTE_ARRAY' },
  timestamp: {
    type: 'INT64',
    converted_type: 'TIMESTAMP_MILLIS',
    logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: true, unit: 'MILLIS' },
  },
};

function elementsOf({ name, shape }: NamedShape): SchemaElement[] {
  const own = { name, repetition_type: 'OPTIONAL' } as const;
  switch (shape.kind) {
    case 'record':
      return [{ ...own, num_children: shape.fields.length }, ...shape.fields.flatMap(elementsOf)];
    case 'list':
      return [
        { ...own, num_children: 1, converted_type: 'LIST', logical_type: { type: 'LIST' } },
        { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
        ...elementsOf({ name: ELEMENT, shape: shape.item }),
      ];
    case 'map':
      return [
        { ...own, num_children: 1, converted_type: 'MAP', logical_type: { type: 'MAP' } },
        { name: 'key_value', repetition_type: 'REPEATED', num_children: 2 },
        { name: 'key', repetition_type: 'REQUIRED', ...LEAF_ELEMENTS.string },
        ...elementsOf({ name: 'value', shape: shape.value }),
      ];
    default:
      return [{ ...own, ...LEAF_ELEMENTS[shape.kind] }];
  }
}

/** The footer's schema: the tree of groups and leaves, depth first. Everything but a map's key may be null. */
export function schemaElements(columns: NamedShape[]): SchemaElement[] {
  return [{ name: 'schema', num_children: columns.length }, ...columns.flatMap(elementsOf)];
}

import { typeName } from '../schema/pig-type-names.ts';
import { type CollectionType, collectionOf, type DataType, type Field, OPEN_RECORD } from '../schema/types.ts';
import { publicName } from './check/names.ts';

export { typeName };

/** A bag of which not even the tuples are declared, such as `{}`. It differs from `{()}` only in how it is shown. */
export const SHAPELESS_BAG: CollectionType = collectionOf(OPEN_RECORD);

/** A type's name with its article, for messages. */
export const aType = (type: DataType): string => `${type.kind === 'int' ? 'an' : 'a'} ${typeName(type)}`;

/** A type as DESCRIBE shows it. */
export function describeType(type: DataType): string {
  switch (type.kind) {
    case 'record':
      return `(${describeFields(type.fields ?? [])})`;
    case 'collection':
      return type === SHAPELESS_BAG
        ? '{}'
        : `{${describeFields([{ name: type.elementName ?? '', type: type.element }])}}`;
    case 'map':
      return `map[${type.value.kind === 'bytes' ? '' : describeType(type.value)}]`;
    default:
      return typeName(type);
  }
}

export function describeFields(fields: readonly Field[]): string {
  return fields.map(({ name, type }) => (name ? `${publicName(name)}: ` : '') + describeType(type)).join(',');
}

/** What `describeFields` gave, with a line for each field, as `pig.pretty.print.schema` asks. */
export function spreadOverLines(described: string): string {
  let depth = 0;
  const newLine = (): string => `\n${'    '.repeat(depth)}`;
  return described.replace(/\[\]|\(\)|\{\}|[[\](){},]/g, (mark) => {
    if (mark === '[]') return mark;
    if (mark.length === 2) return mark[0] + newLine() + mark[1];
    if (mark === ',') return mark + newLine();
    const opens = '[({'.includes(mark);
    depth += opens ? 1 : -1;
    return opens ? mark + newLine() : newLine() + mark;
  });
}

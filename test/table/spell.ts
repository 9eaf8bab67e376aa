import { BYTES } from '../../lib/schema/types.ts';
import { isTagged } from '../../lib/vector/value.ts';

function isoText({ millis, offset }) {
  const clock = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  return new Date(millis + offset * 60_000).toISOString().replace('Z', `${offset < 0 ? '-' : '+'}${clock}`);
}

/** A value as the expected rows spell it. */
export function spell(value, type) {
  if (value === null) return null;
  if (isTagged(value)) return { $type: value.type.kind, $value: spell(value.value, value.type) };
  switch (type.kind) {
    case 'long':
    case 'biginteger':
      return String(value);
    case 'float':
    case 'double':
      return Object.is(value, -0) ? '-0.0' : Number.isFinite(value) ? value : String(value);
    case 'bytes':
      return Buffer.from(value).toString('base64');
    case 'datetime':
      return isoText(value);
    case 'map':
      return Object.fromEntries([...value].map(([key, item]) => [key, spell(item, type.value)]));
    case 'collection':
      return value.map((element) => spell(element, type.element));
    case 'record':
      if (!type.fields) return value.map((field) => spell(field, BYTES));
      return Object.fromEntries(type.fields.map((field, i) => [field.name, spell(value[i], field.type)]));
    default:
      return value;
  }
}

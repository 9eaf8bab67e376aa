import type { Span } from '../../diagnostics/diagnostic.ts';
import { ScriptError } from '../../diagnostics/errors.ts';
import type { Field } from '../../schema/types.ts';

/** Pig's prefix for the fields of something that has no name. It keeps them apart from their namesakes. */
const NO_NAME = 'null';

/** A field's name without the prefixes that Pig makes up. */
export const publicName = (name: string): string => (name.includes('::') ? name.replace(/(?<=^|::)null::/g, '') : name);

export const shortName = (name: string): string => name.slice(name.lastIndexOf(':') + 1);

export const prefixed = (prefix: string, name: string): string => name && `${prefix || NO_NAME}::${name}`;

export const prefixFields = (prefix: string, fields: readonly Field[]): Field[] =>
  fields.map(({ name, type }) => ({ name: prefixed(prefix, name), type }));

/** The fields under the names that leave the script. A made-up prefix stays where two fields would clash without it. */
export function publicFields(fields: readonly Field[]): Field[] {
  const taken = new Set(fields.map(({ name }) => name));
  return fields.map((field) => {
    const name = publicName(field.name);
    if (taken.has(name)) return field;
    taken.add(name);
    return { name, type: field.type };
  });
}

/** The fields without their prefixes, but for those that would then have the same name. */
export const unprefixedFields = (fields: readonly Field[]): Field[] =>
  fields.map(({ name, type }) => ({ name: namesakesOf(fields, name).length > 1 ? name : shortName(name), type }));

const indexes = new WeakMap<readonly Field[], Map<string, number[]>>();

/** Positions by short name, so that naming each of thousands of fields is not quadratic. */
function indexOf(fields: readonly Field[]): Map<string, number[]> {
  let index = indexes.get(fields);
  if (index) return index;
  index = new Map();
  for (const [i, { name }] of fields.entries()) {
    const namesakes = index.get(shortName(name));
    if (namesakes) namesakes.push(i);
    else index.set(shortName(name), [i]);
  }
  indexes.set(fields, index);
  return index;
}

/** The positions of the fields whose names end as this one does, whatever their prefixes. */
export const namesakesOf = (fields: readonly Field[], name: string): readonly number[] =>
  indexOf(fields).get(shortName(name)) ?? [];

/** The field of that name, or else the one that has it after a prefix. */
export function findField(fields: readonly Field[], name: string, span: Span): number | undefined {
  const namesakes = namesakesOf(fields, name);
  const hasTail = (full: string): boolean => `::${full}`.endsWith(`::${name}`);
  const exact = namesakes.filter((i) => fields[i].name === name);
  const found = exact.length
    ? exact
    : namesakes.filter((i) => hasTail(fields[i].name) || hasTail(publicName(fields[i].name)));
  if (found.length <= 1) return found[0];
  const names = found.map((i) => publicName(fields[i].name));
  const choices = new Set(names).size === names.length ? names : found.map((i) => `$${i}`);
  throw new ScriptError('pig.ambiguous-field', `"${name}" could be any of ${found.length} fields`, {
    span,
    label: `write ${choices.join(' or ')}`,
  });
}

const MOST_LISTED = 12;

export function listNames(names: readonly string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export const listFields = (fields: readonly Field[]): string =>
  listNames(fields.map(({ name }, i) => publicName(name) || `$${i}`));

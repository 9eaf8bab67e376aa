import type { Span } from '../../diagnostics/diagnostic.ts';
import { ScriptError } from '../../diagnostics/errors.ts';
import type { Field, Schema } from '../../schema/types.ts';
import type { AsClause, GenerateItem } from '../syntax/ast.ts';
import { castTo, ifWidthFits } from './coerce.ts';
import { declareFields } from './declare.ts';
import { checkArgument } from './expression.ts';
import { type FirstStep, type Flattened, flatten, hold, needsFirstStep, toFlatten } from './flatten.ts';
import { publicName } from './names.ts';
import { fieldsOf, isOpen, type Named, schemaOf, tupleRow } from './row.ts';
import type { Scope } from './scope.ts';

interface Generated {
  values: Named[];
  /** Pig's DESCRIBE shows the types from before the casts that AS makes. */
  described: Schema;
  /** All that a row holds, where FLATTEN may give more fields than the schema has. */
  uncut?: Named[];
}

/** What GENERATE does to a row. If there is a first step, the values read its result. */
export type Generation = Generated & { first?: FirstStep };

/** Gives values the names and types of an AS clause, which also says how many fields an open tuple has. */
export function applyAs(given: Named[], { fields, span }: AsClause): Generated {
  const values = isOpen(given) ? fieldsOf(tupleRow(given[0].expr), 0, fields.length - 1, span) : given;
  const declared = declareFields(schemaOf(values), fields, 'types', span);
  const cast = ({ name, type }: Field, i: number): Named => {
    const expr = castTo({ name, expr: values[i].expr }, type, span);
    // Pig casts a tuple only if AS gives one of its fields a type.
    const isCast = type.kind === 'record' && type.fields?.some((field) => field.type.kind !== 'bytes');
    return { name, expr: isCast ? ifWidthFits(values[i].expr, expr) : expr, type };
  };
  return { values: declared.map(cast), described: declareFields(schemaOf(values), fields, 'names', span) };
}

function refuseTwins(values: readonly Named[], seen: Set<string>, span: Span): void {
  for (const { name } of values) {
    if (seen.has(name)) {
      throw new ScriptError('pig.duplicate-field', `two fields are named "${name}"`, {
        span,
        label: 'give this one another name with AS',
      });
    }
    if (name && publicName(name) === name) seen.add(name);
  }
}

function generateItem(
  { term, flatten: flattens, as }: GenerateItem,
  source: Flattened[],
  first: FirstStep | undefined,
): Generated {
  const given = flattens
    ? flatten(source[0], first, as !== undefined)
    : source.map((value) => ({ ...value, expr: hold(value.expr, first) }));
  const { claimed } = source[0];
  if (!claimed) return as ? applyAs(given, as) : { values: given, described: schemaOf(given) };
  const fitsClaim = !as || as.fields.length === claimed.length;
  const { values } = applyAs(given, fitsClaim ? { fields: claimed, span: term.span } : as);
  const isCut = as && (!fitsClaim || as.fields.some(({ type }) => type.kind !== 'bytes'));
  return { ...(as ? applyAs(values, as) : { values, described: claimed }), uncut: isCut ? undefined : given };
}

export function checkGenerate(items: readonly GenerateItem[], scope: Scope): Generation {
  const sources = items.map(({ term, flatten }) =>
    checkArgument(term, scope).map((value) => (flatten ? toFlatten(value) : value)),
  );
  const isStaged = items.some(({ flatten }, i) => flatten && needsFirstStep(sources[i][0]));
  const first = isStaged ? { expressions: [], unnests: [] } : undefined;
  const seen = new Set<string>();
  const parts = items.map((item, i) => {
    const part = generateItem(item, sources[i], first);
    refuseTwins(part.values, seen, item.as?.span ?? item.term.span);
    return part;
  });
  const uncut = parts.some((part) => part.uncut) ? parts.flatMap((part) => part.uncut ?? part.values) : undefined;
  const values = parts.flatMap((part) => part.values);
  return {
    first,
    values: uncut && isOpen(values) ? uncut : values,
    described: parts.flatMap(({ described }) => described),
    uncut,
  };
}

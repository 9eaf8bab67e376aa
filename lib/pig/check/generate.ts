import type { Span } from '../../diagnostics/diagnostic.ts';
import { ScriptError } from '../../diagnostics/errors.ts';
import { column, type Expr } from '../../engine/plan/expr.ts';
import { type DataType, entryOf, type Field, type Schema } from '../../schema/types.ts';
import type { AsClause, GenerateItem } from '../syntax/ast.ts';
import { castTo } from './coerce.ts';
import { declareFields } from './declare.ts';
import { checkArgument } from './expression.ts';
import { prefixed, publicName } from './names.ts';
import { fieldsOf, isOpen, type Named, openTupleOf, schemaOf, tupleRow } from './row.ts';
import type { Scope } from './scope.ts';

/** What GENERATE does to a row. */
export interface Generation {
  /** If it flattens: the values to compute first, and which of them to unnest. `values` then read these. */
  first?: { expressions: Expr[]; unnests: number[] };
  values: Named[];
  /** Pig's DESCRIBE shows the types from before the casts that AS makes. */
  described: Schema;
}

/** The type of what stands in the place of a bag or map after `unnest`. */
export function unnestedType(type: DataType): DataType {
  return type.kind === 'collection' ? type.element : type.kind === 'map' ? entryOf(type) : type;
}

/** A tuple is computed once, before its fields are picked. */
function needsFirstStep({ expr }: Named): boolean {
  return expr.type.kind === 'record'
    ? expr.op !== 'column' && expr.op !== 'record'
    : unnestedType(expr.type) !== expr.type;
}

/** `held` is the value, or one of its tuples. */
function flattened({ name, expr: { type } }: Named, held: Expr, as: AsClause | undefined): Named[] {
  if (held.type.kind !== 'record') return [{ name, expr: held }];
  const members = fieldsOf(tupleRow(held));
  if (type.kind === 'map' && type.value.kind === 'bytes' && !as)
    return [{ name: '', expr: openTupleOf(members), spread: true }];
  return members.map((member) => ({ ...member, name: prefixed(name, member.name) }));
}

/** Gives values the names and types of an AS clause, which also says how many fields an open tuple has. */
export function applyAs(given: Named[], { fields, span }: AsClause): Omit<Generation, 'first'> {
  const values = isOpen(given) ? fieldsOf(tupleRow(given[0].expr), 0, fields.length - 1, span) : given;
  const declared = declareFields(schemaOf(values), fields, 'types', span);
  const cast = ({ name, type }: Field, i: number): Named => ({
    name,
    expr: castTo({ name, expr: values[i].expr }, type, span),
    type,
  });
  return { values: declared.map(cast), described: declareFields(schemaOf(values), fields, 'names', span) };
}

function refuseTwins(values: readonly Named[], seen: Set<string>, span: Span): void {
  for (const { name } of values) {
    if (seen.has(name))
      throw new ScriptError('pig.duplicate-field', `two fields are named "${name}"`, {
        span,
        label: 'give this one another name with AS',
      });
    if (name && publicName(name) === name) seen.add(name);
  }
}

export function checkGenerate(items: readonly GenerateItem[], scope: Scope): Generation {
  const sources = items.map(({ term }) => checkArgument(term, scope));
  const staged = items.some(({ flatten }, i) => flatten && needsFirstStep(sources[i][0]));
  const first: Generation['first'] = staged ? { expressions: [], unnests: [] } : undefined;
  const hold = (expr: Expr, flatten: boolean): Expr => {
    if (!first) return expr;
    const index = first.expressions.push(expr) - 1;
    const type = flatten ? unnestedType(expr.type) : expr.type;
    if (type !== expr.type) first.unnests.push(index);
    return column(index, type);
  };
  const seen = new Set<string>();
  const parts = items.map(({ term, flatten, as }, i) => {
    const given = sources[i].flatMap((value) =>
      flatten ? flattened(value, hold(value.expr, true), as) : { ...value, expr: hold(value.expr, false) },
    );
    const part = as ? applyAs(given, as) : { values: given, described: schemaOf(given) };
    refuseTwins(part.values, seen, as?.span ?? term.span);
    return part;
  });
  return {
    first,
    values: parts.flatMap(({ values }) => values),
    described: parts.flatMap(({ described }) => described),
  };
}

import { counted } from '../../diagnostics/counts.ts';
import type { Span } from '../../diagnostics/diagnostic.ts';
import { ScriptError } from '../../diagnostics/errors.ts';
import { didYouMean } from '../../diagnostics/suggest.ts';
import type { Field } from '../../schema/types.ts';
import { checkLimit } from '../limits.ts';
import type { Reference, TermOf } from '../syntax/ast.ts';
import { findField, listFields, namesakesOf, publicName, shortName } from './names.ts';
import { fieldsOf, type Named, type Row } from './row.ts';
import type { Scope } from './scope.ts';

/** How to reach a field that is one level down, as the original fields are after GROUP. */
function pathInside(fields: Field[], name: string): string | undefined {
  const holder = fields.find(({ type }) => {
    const tuple = type.kind === 'collection' ? type.element : type;
    return tuple.kind === 'record' && tuple.fields && namesakesOf(tuple.fields, name).length > 0;
  });
  return holder && `${publicName(holder.name) || `$${fields.indexOf(holder)}`}.${shortName(name)}`;
}

function unknownField(fields: Field[] | null, name: string, span: Span, owner = 'the row'): ScriptError {
  const message = `no field named "${name}"`;
  if (!fields)
    return new ScriptError('pig.unknown-field', message, {
      span,
      label: `${owner} has no schema`,
      help: 'name its fields with AS, or use positions: $0, $1, ...',
    });
  const names = fields.flatMap((field) => (field.name ? [publicName(field.name), shortName(field.name)] : []));
  const path = pathInside(fields, name);
  const [namesake] = namesakesOf(fields, name);
  const label = path
    ? `it is one level down: write ${path}`
    : namesake === undefined
      ? didYouMean(name, names)
      : `did you mean "${publicName(fields[namesake].name)}"?`;
  return new ScriptError('pig.unknown-field', message, { span, label, help: `${owner} has ${listFields(fields)}` });
}

export function positionIn({ fields }: Pick<Row, 'fields'>, reference: Reference, owner = 'the row'): number {
  const { span } = reference;
  if (reference.kind === 'name') {
    const index = fields ? findField(fields, reference.name, span) : undefined;
    if (index === undefined) throw unknownField(fields, reference.name, span, owner);
    return index;
  }
  if (!fields) checkLimit('typeSize', reference.index, span);
  if (!fields || reference.index < fields.length) return reference.index;
  throw new ScriptError('pig.unknown-field', `there is no field $${reference.index}`, {
    span,
    label: `the last is $${fields.length - 1}`,
    help: `${owner} has ${counted(fields.length, 'field')}: ${listFields(fields)}`,
  });
}

function rowOf({ row }: Scope, span: Span): Row {
  if (row) return row;
  throw new ScriptError('pig.not-constant', 'this amount cannot depend on a field', {
    span,
    help: 'use a constant, or a field of a relation with one row, written alias.field',
  });
}

/** What a name means here, other than a relation. */
export function findName(scope: Scope, name: string, span: Span): Named | undefined {
  const { row, locals, outer } = scope;
  const local = locals?.get(name);
  if (local) return local;
  // A nested operator sees the block's values before its bag's fields, but those before the block's bags.
  const hides = (outer?.scope.locals?.get(name)?.expr.type.kind ?? 'collection') !== 'collection';
  const index = row?.fields && !hides ? findField(row.fields, name, span) : undefined;
  if (index !== undefined) return row?.at(index, span);
  const found = outer && findName(outer.scope, name, span);
  return found && { name: found.name, expr: outer.capture(found.expr) };
}

export function checkReference(reference: Reference, scope: Scope): Named {
  const { span } = reference;
  const found = reference.kind === 'name' && findName(scope, reference.name, span);
  if (found) return found;
  if (reference.kind === 'name' && scope.environment.hasRelation(reference.name)) {
    const help = scope.row?.fields ? `${scope.owner} has ${listFields(scope.row.fields)}` : undefined;
    throw new ScriptError('pig.relation-as-value', `"${reference.name}" is a relation, not a field`, {
      span,
      label: `if it has one row, write ${reference.name}.field`,
      help,
    });
  }
  const row = rowOf(scope, span);
  return row.at(positionIn(row, reference, scope.owner), span);
}

export function checkRange({ from, to, span }: TermOf<'range'>, scope: Scope): Named[] {
  const row = rowOf(scope, span);
  const [first, last] = [from, to].map((end) => end && positionIn(row, end, scope.owner));
  if (first !== undefined && last !== undefined && first > last) {
    throw new ScriptError('pig.bad-range', 'this range runs backwards', { span, label: 'put the earlier field first' });
  }
  return fieldsOf(row, first, last, span);
}

import { columnsOf } from '../../schema/types.ts';
import { applyAs } from '../check/generate.ts';
import { fieldsOf, relationRow } from '../check/row.ts';
import type { OperatorOf } from '../syntax/ast.ts';
import type { Input } from './input.ts';
import { derive, project, type Rows } from './relation.ts';

export function lowerLoad({ as, span }: OperatorOf<'load'>, source: Input): Rows {
  const { schema } = source;
  const columns = columnsOf(schema).map((_, index) => ({ index }));
  const scan = derive([], { kind: 'scan', source, request: { columns } }, span, schema);
  if (!as || schema === as.fields) return scan;
  return project(scan, applyAs(fieldsOf(relationRow(schema)), as).values, span);
}

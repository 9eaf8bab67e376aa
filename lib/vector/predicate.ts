import type { Value } from './value.ts';

export type Comparison = '==' | '!=' | '<' | '<=' | '>' | '>=';

/**
 * What a scan's rows must satisfy, as plain data. A source uses it only to skip files and blocks
 * that cannot match; the engine still filters every row that it is given.
 *
 * `column` counts in the source's schema, and `value` is a non-null value of that column's type.
 */
export type Predicate =
  | { op: 'and' | 'or'; operands: Predicate[] }
  | { op: Comparison; column: number; value: Value }
  | { op: 'isNull' | 'isNotNull'; column: number };

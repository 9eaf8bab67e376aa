/* Cuts a table into the smallest pieces that are worth placing on their own: columns, fields and map keys. */
import { isHintWord, keyProblem } from '../../schema/claims.ts';
import type { GroupColumn, Layout, Security } from '../../schema/layout.ts';
import type { TableDescription } from '../../table/describe.ts';
import type { Batch } from '../../vector/vector.ts';
import { readsColumn, startsWith, type TableScan, type Use } from './uses.ts';

export interface Piece extends GroupColumn {
  security?: Security;
}

interface Cutting {
  uses: Use[];
  /** The dotted names of the records that are known never to be null. Only those can be split. */
  wholeRecords: Set<string>;
  readers: ((column: GroupColumn) => boolean)[];
}

/** Which scans read a piece, as a 0 or 1 for each. */
export const readersOf = (column: GroupColumn, readers: Cutting['readers']): string =>
  readers.map((reads) => Number(reads(column))).join('');

/** Whether Apache Zebra can read a hint that names it. */
export const isNameable = ({ name, path }: GroupColumn): boolean =>
  !name.includes('#') && name.split('.').length === path.length && !name.split('.').some(isHintWord);

function cutMap(column: GroupColumn, uses: Use[], { readers }: Cutting): GroupColumn[] {
  const named = [...new Set(uses.flatMap(({ keys }) => keys ?? []))].filter((key) => !keyProblem(key));
  const shares = new Map<string, string[]>();
  for (const key of named) {
    const signature = readersOf({ ...column, keys: [key] }, readers);
    shares.set(signature, [...(shares.get(signature) ?? []), key]);
  }
  if (shares.size === 0) return [column];
  return [...[...shares.values()].map((keys) => ({ ...column, keys })), { ...column, keysElsewhere: named }];
}

function cut(column: GroupColumn, cutting: Cutting): GroupColumn[] {
  const { name, type, path } = column;
  if (!isNameable(column) || (type.kind !== 'map' && type.kind !== 'record')) return [column];
  const uses = cutting.uses.filter((use) => startsWith(use.path, path));
  if (type.kind === 'map') return cutMap(column, uses, cutting);
  if (!cutting.wholeRecords.has(name) || uses.every((use) => use.path.length === path.length)) return [column];
  return (type.fields ?? []).flatMap((field, i) =>
    cut({ name: `${name}.${field.name}`, type: field.type, path: [...path, i] }, cutting),
  );
}

function wholeRecordsOf({ groups }: TableDescription): Set<string> {
  const names = groups.flatMap(({ columns }) =>
    columns.flatMap(({ name, nulls }) => {
      const alreadySplit = [...name.matchAll(/\./g)].map(({ index }) => name.slice(0, index));
      return nulls === 0 ? [...alreadySplit, name] : alreadySplit;
    }),
  );
  return new Set(names);
}

/** A column that SECURE BY touches stays in the pieces that it has, each as restricted as it is. */
export function piecesOf(layout: Layout, table: TableDescription, sample: Batch, scans: TableScan[]): Piece[] {
  const stored: Piece[] = layout.groups.flatMap(({ columns, security }) => columns.map((c) => ({ ...c, security })));
  const secured = new Set(stored.filter(({ security }) => security).map(({ path }) => path[0]));
  const uses = scans.flatMap((scan) => scan.uses);
  const cutting = { uses, wholeRecords: wholeRecordsOf(table), readers: scans.map(readsColumn) };
  return layout.schema.flatMap((field, i) => {
    if (secured.has(i)) return stored.filter(({ path }) => path[0] === i);
    const column = { ...field, path: [i] };
    return sample.columns[i].kind === 'variant' ? [column] : cut(column, cutting);
  });
}

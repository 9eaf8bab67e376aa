import type { GroupColumn, Layout } from './layout.ts';
import { printType } from './schema-string.ts';

/** The group in which a column, a record's field or a map's key lands. */
export interface Placement {
  /** Dotted for a field of a split record. */
  column: string;
  type: string;
  /** For a split map: one key, or null for all the keys that the hint does not name. */
  key?: string | null;
  group: string;
}

/** Schema order, with a map's named keys before its others. */
function compareColumns(a: GroupColumn, b: GroupColumn): number {
  const fork = a.path.findIndex((step, i) => step !== b.path[i]);
  return fork >= 0 ? a.path[fork] - b.path[fork] : Number(!a.keys) - Number(!b.keys);
}

export function placementsOf({ groups }: Layout): Placement[] {
  return groups
    .flatMap(({ name, columns }) => columns.map((column) => ({ ...column, group: name })))
    .sort(compareColumns)
    .flatMap(({ name, type, keys, keysElsewhere, group }): Placement[] => {
      const placement = { column: name, type: printType(type), group };
      if (keys) return keys.map((key) => ({ ...placement, key }));
      return [keysElsewhere ? { ...placement, key: null } : placement];
    });
}

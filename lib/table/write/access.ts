import { ScriptError } from '../../diagnostics/errors.ts';
import type { Access } from '../../fs/file-system.ts';
import type { ColumnGroup, Layout } from '../../schema/layout.ts';

const OTHERS_READ = 0o004;
const GROUP_READ = 0o040;

function askedOf({ security }: ColumnGroup): Access | undefined {
  return security && { owner: security.uid, group: security.gid, mode: security.perm };
}

/** Lets nobody read `own` who may not read the group of a sort column. */
function narrowed(own: Access, name: string, keys: ColumnGroup): Access {
  const { owner, group, mode = 0o777 } = askedOf(keys) ?? {};
  const access = { owner: own.owner ?? owner, group: own.group ?? group, mode: (own.mode ?? 0o755) & mode };
  if (access.owner === owner && (access.group === group || !(access.mode & GROUP_READ))) return access;
  const message = `SECURE BY cannot keep a sort column of group ${keys.name} from the readers of group ${name}`;
  const help = 'every group of a sorted table holds the sort keys: give both the same uid and gid, or do not sort';
  throw new ScriptError('table.secured-key', message, { help });
}

/** Who may use each group's files. Every group holds the sort keys, so all share a sort column's restrictions. */
export function accessOfGroups({
  layout,
  sortColumns,
}: {
  layout: Layout;
  sortColumns: string[];
}): (Access | undefined)[] {
  const holdsKeys = ({ security, columns }: ColumnGroup): boolean =>
    ((security?.perm ?? OTHERS_READ) & OTHERS_READ) === 0 &&
    columns.some(({ path }) => sortColumns.includes(layout.schema[path[0]].name));
  const restricting = layout.groups.filter(holdsKeys);
  return layout.groups.map((group) =>
    restricting.reduce((own: Access | undefined, keys) => narrowed(own ?? {}, group.name, keys), askedOf(group)),
  );
}

import { chmodSync, chownSync, statSync } from 'node:fs';
import { FileError } from '../../diagnostics/errors.ts';
import { folderMode } from '../access.ts';
import type { Access } from '../file-system.ts';
import { attempt } from './system-errors.ts';

type Role = 'owner' | 'group';

const knownIds = new Map<string, number>();

/** Node cannot look up a name, so the system's own program sets it the first time, and the number is kept. */
async function assign(path: string, systemPath: string, role: Role, name: string): Promise<void> {
  const id = knownIds.get(`${role} ${name}`);
  if (id !== undefined) {
    const [uid, gid] = role === 'owner' ? [id, -1] : [-1, id];
    return attempt(`set the ${role} of`, path, () => chownSync(systemPath, uid, gid));
  }
  const { spawnSync } = await import('node:child_process');
  const program = role === 'owner' ? 'chown' : 'chgrp';
  const { status, stderr, error } = spawnSync(program, ['--', name, systemPath], { encoding: 'utf8' });
  if (status !== 0) {
    const reason = error?.message ?? stderr.trim().replaceAll(systemPath, path);
    throw new FileError('file.owner', `cannot make "${name}" the ${role} of "${path}": ${reason}`, {
      help: 'in SECURE BY, name a user and a group that exist here and that you may give files to',
    });
  }
  const { uid, gid } = attempt('read', path, () => statSync(systemPath));
  knownIds.set(`${role} ${name}`, role === 'owner' ? uid : gid);
}

/** The mode comes last, so that it never applies to the wrong group. */
export async function applyAccess(path: string, systemPath: string, { owner, group, mode }: Access): Promise<void> {
  if (group !== undefined) await assign(path, systemPath, 'group', group);
  if (owner !== undefined) await assign(path, systemPath, 'owner', owner);
  if (mode === undefined) return;
  attempt('set the permissions of', path, () => {
    chmodSync(systemPath, statSync(systemPath).isDirectory() ? folderMode(mode) : mode);
  });
}

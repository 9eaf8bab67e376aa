/** A folder that can be read must also be searchable. */
export function folderMode(mode: number): number {
  return mode | ((mode & 0o444) >> 2);
}

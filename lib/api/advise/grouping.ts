/* Puts the pieces that the same scans read into one group, and joins groups where keeping them apart saves little. */
import type { GroupOptions } from '../../schema/hint-options.ts';
import { printHint } from '../../schema/hint-syntax.ts';
import { printItem } from '../../schema/item.ts';
import type { Security } from '../../schema/layout.ts';
import { isNameable, type Piece, readersOf } from './pieces.ts';
import { sum } from './trial.ts';
import { readsColumn, type TableScan } from './uses.ts';

const MAX_GROUPS = 24;

/** Two groups are joined if no scan then reads more than this share more. */
const NEGLIGIBLE = 0.03;

export interface Cluster {
  pieces: Piece[];
  /** For each scan, 1 if it reads these pieces, else 0. */
  readers: number[];
  security?: Security;
  /** Whether it is left to the default group. */
  isRest: boolean;
}

export function clustersOf(pieces: Piece[], scans: TableScan[], { serializer }: GroupOptions): Cluster[] {
  const [tests, clusters] = [scans.map(readsColumn), new Map<string, Cluster>()];
  for (const piece of pieces) {
    const { security, keys, path } = piece;
    const readers = readersOf(piece, tests);
    // A columnar group is read column by column anyway.
    const needsNoGroup = serializer === 'columnar' && !keys && path.length === 1;
    const isRest = !security && !keys && (needsNoGroup || !readers.includes('1') || !isNameable(piece));
    const key = isRest ? 'rest' : JSON.stringify([readers, security]);
    const cluster = clusters.get(key) ?? { pieces: [], readers: [...readers].map(Number), security, isRest };
    clusters.set(key, cluster);
    cluster.pieces.push(piece);
  }
  return [...clusters.values()].sort((a, b) => Number(a.isRest) - Number(b.isRest));
}

/** A group holds a map only once, so shares of one map become one. */
function itemsOf({ pieces }: Cluster): string[] {
  const keysByName = new Map<string, string[] | undefined>();
  for (const { name, keys } of pieces.toSorted((a, b) => a.path[0] - b.path[0])) {
    const earlier = keysByName.has(name) ? keysByName.get(name) : [];
    keysByName.set(name, earlier && keys && [...earlier, ...keys]);
  }
  return [...keysByName].map(([name, keys]) => printItem(name, keys));
}

/** Gives one group for each cluster, in their order. */
export function hintOf(clusters: Cluster[], options: GroupOptions): string {
  return printHint(
    clusters.map((cluster) => ({
      ...options,
      security: cluster.security,
      items: cluster.isRest ? [] : itemsOf(cluster),
    })),
  );
}

type Weighed = Cluster & { bytes: number };

/** The largest share by which joining two groups adds to what a scan reads. */
function costOfJoining(a: Weighed, b: Weighed, scanBytes: number[]): number {
  if (JSON.stringify(a.security) !== JSON.stringify(b.security)) return Number.POSITIVE_INFINITY;
  return scanBytes.reduce((worst, bytes, scan) => {
    if (a.readers[scan] === b.readers[scan]) return worst;
    return Math.max(worst, (a.readers[scan] ? b.bytes : a.bytes) / bytes);
  }, 0);
}

/** `bytes` has the stored size of each cluster. */
export function joinClusters(clusters: Cluster[], bytes: number[]): Cluster[] {
  const weighed = clusters.map((cluster, i) => ({ ...cluster, bytes: bytes[i] }));
  const groups = new Set(weighed.filter(({ isRest }) => !isRest));
  const scanBytes = clusters[0].readers.map((_, scan) => sum(weighed.map((c) => c.readers[scan] * c.bytes)));
  for (const small of [...groups].sort((a, b) => a.bytes - b.bytes)) {
    const offers = [...groups]
      .filter((other) => other !== small)
      .map((other) => ({ other, cost: costOfJoining(small, other, scanBytes) }));
    const [best] = offers.filter(({ cost }) => Number.isFinite(cost)).sort((a, b) => a.cost - b.cost);
    if (!best || (best.cost > NEGLIGIBLE && groups.size < MAX_GROUPS)) continue;
    groups.delete(small);
    best.other.pieces = [...best.other.pieces, ...small.pieces];
    best.other.readers = best.other.readers.map((reads, scan) => reads | small.readers[scan]);
    best.other.bytes += small.bytes;
  }
  return [...groups, ...clusters.filter(({ isRest }) => isRest)];
}

import { fromValues } from '../../vector/build.ts';
import { toValues } from '../../vector/read.ts';
import type { Reader, ScanBatch } from '../../vector/source.ts';
import { constant } from '../../vector/take.ts';
import type { Vector } from '../../vector/vector.ts';
import { dataTypeOf, type HiveField } from '../hive-types.ts';
import { adapter } from './adapt.ts';
import { openCodec } from './codecs.ts';
import type { InnerSplit, PartitionedScan } from './scan.ts';

function completed(batch: ScanBatch, { origins, folder }: InnerSplit, requested: HiveField[]): ScanBatch {
  return {
    length: batch.length,
    async read(positions, rows) {
      const inner = positions
        .map((i) => origins[i])
        .flatMap((origin) => ('position' in origin ? [origin.position] : []));
      const stored = inner.length > 0 ? await batch.read(inner, rows) : [];
      let next = 0;
      return positions.map((i): Vector => {
        const [origin, { name, type }] = [origins[i], requested[i]];
        if ('value' in origin) return constant(origin.value, dataTypeOf(type), (rows ?? batch).length);
        const [vector, { storedAs }] = [stored[next++], origin];
        const adapt = storedAs && adapter(storedAs, type, { folder, column: name });
        return adapt ? fromValues(toValues(vector, storedAs).map(adapt), dataTypeOf(type)) : vector;
      });
    },
  };
}

/** Runs each folder's own reader, and adds the partition's values to its rows. */
export const reader: Reader<PartitionedScan, InnerSplit[]> = async function* (scan, splits, context) {
  const codecs = await Promise.all(scan.formats.map((format) => openCodec(format, scan.columns)));
  for (const split of splits) {
    const read = codecs[split.format].reader as Reader;
    for await (const batch of read(split.job, split.piece, context)) yield completed(batch, split, scan.requested);
  }
};

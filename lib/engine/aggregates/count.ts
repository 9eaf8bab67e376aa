import { withRoom } from '../../vector/arrays.ts';
import { fixedVector, type Vector } from '../../vector/vector.ts';
import type { Accumulator } from './accumulator.ts';

/** Counts the values that are not null; with no input, the rows. */
export class Count implements Accumulator {
  private counts = new Float64Array(0);

  add(ids: Int32Array, input: Vector | undefined, groupCount: number): void {
    this.counts = withRoom(this.counts, groupCount);
    const [counts, valid] = [this.counts, input?.valid];
    if (valid) for (let row = 0; row < ids.length; row++) counts[ids[row]] += valid[row];
    else if (groupCount === 1) counts[0] += ids.length;
    else for (let row = 0; row < ids.length; row++) counts[ids[row]]++;
  }

  finish(groupCount: number): Vector {
    return fixedVector('long', withRoom(this.counts, groupCount).subarray(0, groupCount), null);
  }
}

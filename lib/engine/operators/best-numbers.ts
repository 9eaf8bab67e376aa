import { withRoom } from '../../vector/arrays.ts';
import { rowLoop } from '../../vector/generate.ts';
import { isFixed, type Vector } from '../../vector/vector.ts';

/** Past this many numbers in all, rows are let through unchecked. */
const MAX_HELD = 2 ** 22;

/** A score below the greatest in its group's heap takes that one's place, and sinks to its own. */
const admit = rowLoop<[Float64Array, Int32Array, Float64Array, number]>(
  'admit',
  'scores, ids, heaps, size',
  `const score = scores[i], root = Math.imul(ids[i], size);
  if (score < heaps[root]) {
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && heaps[root + child + 1] > heaps[root + child]) child++;
      if (heaps[root + child] <= score) break;
      heaps[root + at] = heaps[root + child];
      at = child;
    }
    heaps[root + at] = score;
  }`,
);

const reaching = rowLoop<[Float64Array, Int32Array, Float64Array, number, Int32Array]>(
  'reaching',
  'scores, ids, heaps, size, rows',
  'rows[carry] = i; carry = (carry + ((scores[i] <= heaps[Math.imul(ids[i], size)]) | 0)) | 0;',
);

/** Lower is earlier. A null or a NaN ties with the infinity beside it in the order. */
const score = rowLoop<[Float64Array, Uint8Array | null, number]>(
  'score',
  'values, valid, sign',
  'const value = values[i]; values[i] = sign * (valid !== null && valid[i] === 0 ? -Infinity : value !== value ? Infinity : value);',
);

/** The first `count` numbers so far of each group, in ascending or descending order. */
export class BestNumbers {
  private readonly count: number;
  private readonly sign: number;
  private heaps = new Float64Array(0);

  constructor(count: number, descending: boolean) {
    this.count = count;
    this.sign = descending ? -1 : 1;
  }

  /** Takes the numbers in, and returns the rows that are among their group's first or tie with them, if it can tell. */
  rowsInReach(numbers: Vector, ids: Int32Array, groupCount: number): Int32Array | undefined {
    const { count } = this;
    if (groupCount * count > MAX_HELD || !isFixed(numbers) || numbers.kind === 'wideLong') return undefined;
    const { values, valid, length } = numbers;
    this.heaps = withRoom(this.heaps, groupCount * count).fill(Number.POSITIVE_INFINITY, this.heaps.length);
    const [scores, rows] = [new Float64Array(values), new Int32Array(length)];
    score(length, scores, valid, this.sign);
    admit(length, scores, ids, this.heaps, count);
    return rows.subarray(0, reaching(length, scores, ids, this.heaps, count, rows));
  }
}

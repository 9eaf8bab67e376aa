import { withRoom } from '../../vector/arrays.ts';
import { type FixedVector, fixedVector, type NumberVector, type Vector } from '../../vector/vector.ts';
import { type Accumulator, validityOf } from './accumulator.ts';

/** One array type for every loop here, at the price of a fast native conversion. */
export function asDoubles({ values }: NumberVector): Float64Array {
  return values instanceof Float64Array ? values : new Float64Array(values);
}

export class DoubleSum implements Accumulator {
  private sums = new Float64Array(0);
  private seen = new Uint8Array(0);

  add(ids: Int32Array, input: Vector | undefined, groupCount: number): void {
    this.sums = withRoom(this.sums, groupCount);
    this.seen = withRoom(this.seen, groupCount);
    const { sums, seen } = this;
    const [values, { valid }] = [asDoubles(input as NumberVector), input as Vector];
    for (let row = 0; row < ids.length; row++) {
      if (valid !== null && valid[row] === 0) continue;
      sums[ids[row]] += values[row];
      seen[ids[row]] = 1;
    }
  }

  finish(groupCount: number): Vector {
    const seen = withRoom(this.seen, groupCount).subarray(0, groupCount);
    return fixedVector('double', withRoom(this.sums, groupCount).subarray(0, groupCount), validityOf(seen));
  }
}

/** Exact, wrapping at 64 bits. A sum is a double, plus a 64-bit carry once it has left the safe range. */
export class LongSum implements Accumulator {
  private sums = new Float64Array(0);
  private seen = new Uint8Array(0);
  private carries?: BigInt64Array;

  add(ids: Int32Array, input: Vector | undefined, groupCount: number): void {
    this.sums = withRoom(this.sums, groupCount);
    this.seen = withRoom(this.seen, groupCount);
    const vector = input as FixedVector;
    if (vector.kind === 'wideLong') this.addWide(ids, vector.values, vector.valid);
    else this.addSafe(ids, asDoubles(vector), vector.valid);
  }

  private addSafe(ids: Int32Array, values: Float64Array, valid: Uint8Array | null): void {
    const { sums, seen } = this;
    for (let row = 0; row < ids.length; row++) {
      if (valid !== null && valid[row] === 0) continue;
      const id = ids[row];
      const sum = sums[id] + values[row];
      if (Math.abs(sum) <= Number.MAX_SAFE_INTEGER) sums[id] = sum;
      else this.carry(id, values[row]);
      seen[id] = 1;
    }
  }

  private carry(id: number, value: number): void {
    this.roomyCarries()[id] += BigInt(this.sums[id]);
    this.sums[id] = value;
  }

  private addWide(ids: Int32Array, values: BigInt64Array, valid: Uint8Array | null): void {
    const carries = this.roomyCarries();
    for (let row = 0; row < ids.length; row++) {
      if (valid !== null && valid[row] === 0) continue;
      carries[ids[row]] = BigInt.asIntN(64, carries[ids[row]] + values[row]);
      this.seen[ids[row]] = 1;
    }
  }

  private roomyCarries(): BigInt64Array {
    this.carries = withRoom(this.carries ?? new BigInt64Array(0), this.sums.length);
    return this.carries;
  }

  finish(groupCount: number): Vector {
    this.sums = withRoom(this.sums, groupCount);
    const valid = validityOf(withRoom(this.seen, groupCount).subarray(0, groupCount));
    if (!this.carries) return fixedVector('long', this.sums.subarray(0, groupCount), valid);
    const totals = this.roomyCarries()
      .subarray(0, groupCount)
      .map((carry, id) => carry + BigInt(this.sums[id]));
    return fixedVector('wideLong', totals, valid);
  }
}

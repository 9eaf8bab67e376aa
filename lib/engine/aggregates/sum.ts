import { withRoom } from '../../vector/arrays.ts';
import { type FixedVector, fixedVector, type NumberVector, type Vector } from '../../vector/vector.ts';
import { type Accumulator, type RowUpdate, unlessNull, validityOf } from './accumulator.ts';

export class DoubleSum implements Accumulator {
  private sums = new Float64Array(0);
  private seen = new Uint8Array(0);

  add(_ids: Int32Array, input: Vector | undefined, groupCount: number): RowUpdate {
    this.sums = withRoom(this.sums, groupCount);
    this.seen = withRoom(this.seen, groupCount);
    const operands = { sums: this.sums, seen: this.seen, values: (input as NumberVector).values };
    return unlessNull(input, { code: '$sums[id] += $values[i]; $seen[id] = 1;', operands });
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

  add(ids: Int32Array, input: Vector | undefined, groupCount: number): RowUpdate | undefined {
    this.sums = withRoom(this.sums, groupCount);
    this.seen = withRoom(this.seen, groupCount);
    const { kind, values, valid } = input as FixedVector;
    if (kind === 'wideLong') {
      this.addWide(ids, values, valid);
      return undefined;
    }
    const code = `const sum = $sums[id] + $values[i]; $seen[id] = 1;
      if (Math.abs(sum) <= ${Number.MAX_SAFE_INTEGER}) $sums[id] = sum; else $overflow(id, $values[i]);`;
    return unlessNull(input, { code, operands: { sums: this.sums, seen: this.seen, values, overflow: this.carry } });
  }

  private readonly carry = (id: number, value: number): void => {
    this.roomyCarries()[id] += BigInt(this.sums[id]);
    this.sums[id] = value;
  };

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

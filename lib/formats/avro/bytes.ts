import { copyBytes, viewOf, withRoom } from '../../vector/arrays.ts';

// An integer is a zigzag varint: seven bits a byte, lowest first, with the sign in the lowest bit.

/** Below this, twice the value is exact in a double. */
const EXACT_LIMIT = 2 ** 52;

export class AvroInput {
  readonly view: DataView;
  at = 0;

  constructor(readonly bytes: Uint8Array) {
    this.view = viewOf(bytes);
  }

  /** A number if it takes at most 49 bits, else a bigint. */
  long(): number | bigint {
    const { view } = this;
    let [at, low] = [this.at, 0];
    for (let shift = 0; shift < 28; shift += 7) {
      const byte = view.getUint8(at++);
      low |= (byte & 127) << shift;
      if (byte < 128) {
        this.at = at;
        return (low >>> 1) ^ -(low & 1);
      }
    }
    for (let scale = 2 ** 27, half = low >>> 1; scale < 2 ** 48; scale *= 128) {
      const byte = view.getUint8(at++);
      half += (byte & 127) * scale;
      if (byte < 128) {
        this.at = at;
        return low & 1 ? -half - 1 : half;
      }
    }
    return this.wideLong();
  }

  private wideLong(): bigint {
    let bits = 0n;
    for (let shift = 0n; shift < 70n; shift += 7n) {
      const byte = this.view.getUint8(this.at++);
      bits |= BigInt(byte & 127) << shift;
      if (byte < 128) return BigInt.asIntN(64, (bits >> 1n) ^ -(bits & 1n));
    }
    throw new Error('a number is too long');
  }

  int(): number {
    const value = this.long();
    if (typeof value !== 'number') throw new Error('a number is out of range');
    return value;
  }

  /** Steps over `length` bytes, and gives where they start. */
  skip(length: number): number {
    const start = this.at;
    if (length < 0 || start + length > this.bytes.length) throw new RangeError('past the end');
    this.at += length;
    return start;
  }

  take(length: number): Uint8Array {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  /** How many items the next block of an array or map has; 0 after the last. */
  itemCount(): number {
    const count = this.int();
    if (count < 0) this.int();
    return Math.abs(count);
  }
}

export class AvroOutput {
  private bytes = new Uint8Array(1024);
  private view = viewOf(this.bytes);
  length = 0;

  private reserve(more: number): void {
    if (this.length + more <= this.bytes.length) return;
    this.bytes = withRoom(this.bytes, this.length + more);
    this.view = viewOf(this.bytes);
  }

  byte(value: number): void {
    this.reserve(1);
    this.bytes[this.length++] = value;
  }

  int(value: number): void {
    this.reserve(5);
    let bits = (value << 1) ^ (value >> 31);
    for (; bits & ~127; bits >>>= 7) this.bytes[this.length++] = bits | 128;
    this.bytes[this.length++] = bits;
  }

  long(value: number): void {
    if (Math.abs(value) >= EXACT_LIMIT) {
      this.wideLong(BigInt(value));
      return;
    }
    this.reserve(8);
    let bits = value < 0 ? -2 * value - 1 : 2 * value;
    for (; bits > 127; bits = Math.floor(bits / 128)) this.bytes[this.length++] = bits | 128;
    this.bytes[this.length++] = bits;
  }

  wideLong(value: bigint): void {
    let bits = (value << 1n) ^ (value >> 63n);
    for (; bits > 127n; bits >>= 7n) this.byte(Number(bits & 127n) | 128);
    this.byte(Number(bits));
  }

  float(value: number): void {
    this.reserve(4);
    this.view.setFloat32(this.length, value, true);
    this.length += 4;
  }

  double(value: number): void {
    this.reserve(8);
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  raw(from: DataView, start = 0, end = from.byteLength): void {
    this.reserve(end - start);
    copyBytes(from, start, end, this.view, this.length);
    this.length += end - start;
  }

  sized(from: DataView, start = 0, end = from.byteLength): void {
    this.int(end - start);
    this.raw(from, start, end);
  }

  /** What has been written. It is overwritten once `length` is set back. */
  written(): Uint8Array {
    return this.bytes.subarray(0, this.length);
  }
}

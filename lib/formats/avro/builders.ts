import { BYTES } from '../../schema/types.ts';
import { withRoom } from '../../vector/arrays.ts';
import { constant } from '../../vector/take.ts';
import { toLong } from '../../vector/value.ts';
import { bytesVector, FIXED_ARRAYS, fixedVector, listVector, recordVector, type Vector } from '../../vector/vector.ts';
import type { AvroInput } from './bytes.ts';
import type { Wire } from './schema.ts';

/** Decodes values of one wire type into a raw vector. Rows come in ascending order; those left out are null. */
export interface Builder {
  read(row: number): void;
  /** `valid` says which rows were read, unless all were. */
  finish(length: number, valid: Uint8Array | null): Vector;
}

/** Items may take no bytes, so the size of a block does not bound their number. */
const MAX_ITEMS = 2 ** 26;

type NumberKind = 'bool' | 'int' | 'float' | 'double';

function numbers(kind: NumberKind, capacity: number, next: () => number): Builder {
  let values = new Float64Array(capacity);
  return {
    read(row: number): void {
      if (row >= values.length) values = withRoom(values, row + 1);
      values[row] = next();
    },
    finish: (length, valid) =>
      fixedVector(kind, new FIXED_ARRAYS[kind](withRoom(values, length).subarray(0, length)), valid),
  };
}

function longs(input: AvroInput, capacity: number): Builder {
  let values = new Float64Array(capacity);
  const wide: [number, bigint][] = [];
  return {
    read(row: number): void {
      if (row >= values.length) values = withRoom(values, row + 1);
      const value = input.long();
      if (typeof value === 'number') values[row] = value;
      else if (typeof toLong(value) === 'number') values[row] = Number(value);
      else wide.push([row, value]);
    },
    finish(length: number, valid: Uint8Array | null): Vector {
      const safe = withRoom(values, length).subarray(0, length);
      if (wide.length === 0) return fixedVector('long', safe, valid);
      const all = BigInt64Array.from(safe, BigInt);
      for (const [row, value] of wide) all[row] = value;
      return fixedVector('wideLong', all, valid);
    },
  };
}

class Ranges {
  private starts: Int32Array;
  private ends: Int32Array;

  constructor(capacity: number) {
    [this.starts, this.ends] = [new Int32Array(capacity), new Int32Array(capacity)];
  }

  set(row: number, start: number, end: number): void {
    if (row >= this.starts.length)
      [this.starts, this.ends] = [withRoom(this.starts, row + 1), withRoom(this.ends, row + 1)];
    this.starts[row] = start;
    this.ends[row] = end;
  }

  first(length: number): [Int32Array, Int32Array] {
    return [withRoom(this.starts, length).subarray(0, length), withRoom(this.ends, length).subarray(0, length)];
  }
}

/** `size` is that of a fixed type, or -1. */
function bytes(input: AvroInput, capacity: number, size: number): Builder {
  const ranges = new Ranges(capacity);
  return {
    read: (row) => ranges.set(row, input.skip(size < 0 ? input.int() : size), input.at),
    finish: (length, valid) => bytesVector(input.bytes, ...ranges.first(length), valid),
  };
}

function record(fields: Builder[]): Builder {
  return {
    read(row: number): void {
      for (let i = 0; i < fields.length; i++) fields[i].read(row);
    },
    finish: (length, valid) =>
      recordVector(
        fields.map((field) => field.finish(length, valid)),
        length,
        valid,
      ),
  };
}

function array(input: AvroInput, capacity: number, item: Builder): Builder {
  const ranges = new Ranges(capacity);
  let items = 0;
  return {
    read(row: number): void {
      const start = items;
      for (let count = input.itemCount(); count > 0; count = input.itemCount()) {
        if (items + count > MAX_ITEMS) throw new Error(`an array claims ${count} items`);
        while (count-- > 0) item.read(items++);
      }
      ranges.set(row, start, items);
    },
    finish: (length, valid) => listVector(item.finish(items, null), ...ranges.first(length), valid),
  };
}

function choice(input: AvroInput, count: number): number {
  const index = input.int();
  if (index < 0 || index >= count) throw new Error('a union or an enum has no such choice');
  return index;
}

const NULLS: Builder = { read: () => {}, finish: (length) => constant(null, BYTES, length) };

function union(input: AvroInput, capacity: number, branches: Builder[]): Builder {
  // Each row's branch, counting from 1, so that a row that was never read has none.
  let chosen = new Int32Array(capacity);
  const rowsWhere = (length: number, wanted: boolean[]): Uint8Array | null => {
    const [held, valid] = [withRoom(chosen, length), new Uint8Array(length)];
    const flags = Uint8Array.from([false, ...wanted], Number);
    for (let row = 0; row < length; row++) valid[row] = flags[held[row]];
    return valid.includes(0) ? valid : null;
  };
  return {
    read(row: number): void {
      if (row >= chosen.length) chosen = withRoom(chosen, row + 1);
      const index = choice(input, branches.length);
      chosen[row] = index + 1;
      branches[index].read(row);
    },
    finish(length: number): Vector {
      const members = branches
        .filter((branch) => branch !== NULLS)
        .map((member) =>
          member.finish(
            length,
            rowsWhere(
              length,
              branches.map((branch) => branch === member),
            ),
          ),
        );
      if (members.length <= 1) return members[0] ?? NULLS.finish(length, null);
      return recordVector(
        members,
        length,
        rowsWhere(
          length,
          branches.map((branch) => branch !== NULLS),
        ),
      );
    },
  };
}

/** `capacity` is about how many rows will be read. */
export function builderOf(wire: Wire, input: AvroInput, capacity: number): Builder {
  const inner = (child: Wire): Builder => builderOf(child, input, capacity);
  switch (wire.kind) {
    case 'null':
      return NULLS;
    case 'boolean':
      return numbers('bool', capacity, () => (input.bytes[input.skip(1)] ? 1 : 0));
    case 'int':
      return numbers('int', capacity, () => input.int());
    case 'enum':
      return numbers('int', capacity, () => choice(input, wire.size));
    case 'long':
      return longs(input, capacity);
    case 'float':
      return numbers('float', capacity, () => input.view.getFloat32(input.skip(4), true));
    case 'double':
      return numbers('double', capacity, () => input.view.getFloat64(input.skip(8), true));
    case 'bytes':
      return bytes(input, capacity, -1);
    case 'fixed':
      return bytes(input, capacity, wire.size);
    case 'record':
      return record(wire.fields.map(inner));
    case 'array':
      return array(input, capacity, inner(wire.item));
    case 'union':
      return union(input, capacity, wire.branches.map(inner));
  }
}

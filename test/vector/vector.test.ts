import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { BYTES, INT, STRING } from '../../lib/schema/types.ts';
import { fromValues } from '../../lib/vector/build.ts';
import { compact } from '../../lib/vector/compact.ts';
import { concat } from '../../lib/vector/concat.ts';
import { toValues } from '../../lib/vector/read.ts';
import { slice } from '../../lib/vector/slice.ts';
import { constant, takeOrNull } from '../../lib/vector/take.ts';
import { anyColumn } from './arbitraries.ts';

t.test('values survive take, slice, compact and concat', async (t) => {
  const property = fc.property(anyColumn, fc.array(fc.nat()), ({ type, values }, picks) => {
    const vector = fromValues(values, type);
    const rows = Int32Array.from(picks, (pick) => (pick % (values.length + 1)) - 1);
    const half = values.length >> 1;
    const parts = [takeOrNull(vector, rows, type), compact(slice(vector, half, values.length)), vector];
    const expected = [...Array.from(rows, (row) => (row < 0 ? null : values[row])), ...values.slice(half), ...values];
    assert.deepEqual(toValues(compact(concat(parts, type)), type), expected);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 300 }));
});

t.test('values of other types keep their tags beside plain and dictionary rows', async (t) => {
  const mixed = [{ type: INT, value: 7 }, null, Uint8Array.of(1), { type: STRING, value: 'x' }];
  const joined = concat([constant(Uint8Array.of(2), BYTES, 2), fromValues(mixed, BYTES)], BYTES);
  t.strictSame(toValues(compact(joined), BYTES), [Uint8Array.of(2), Uint8Array.of(2), ...mixed]);
});

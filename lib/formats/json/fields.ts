import { rowRange } from '../../vector/arrays.ts';
import { take } from '../../vector/take.ts';
import { type BytesVector, isNull } from '../../vector/vector.ts';
import type { Members } from './split.ts';

export interface Fields {
  /** The JSON of one field, for some rows or all. */
  field(index: number, rows?: Int32Array): BytesVector;
  /** Which rows are objects. */
  valid: Uint8Array | null;
}

const someRows = (text: BytesVector, rows?: Int32Array): BytesVector =>
  rows && rows.length < text.length ? take(text, rows) : text;

/** Chains the members of each field together, so that the work follows the text, however sparse the objects are. */
function chain(fieldOfMember: Int32Array, fieldCount: number): { firsts: Int32Array; nexts: Int32Array } {
  const [firsts, nexts] = [new Int32Array(fieldCount).fill(-1), new Int32Array(fieldOfMember.length)];
  for (let member = fieldOfMember.length - 1; member >= 0; member--) {
    const field = fieldOfMember[member];
    if (field < 0) continue;
    nexts[member] = firsts[field];
    firsts[field] = member;
  }
  return { firsts, nexts };
}

/** Where an object repeats a key, the last value counts. A row that is no object takes its value from `bare`. */
export function groupByField(
  members: Members,
  fieldOfMember: Int32Array,
  fieldCount: number,
  bare?: BytesVector,
): Fields {
  const { values } = members;
  const objects = members.lists.listOf(values);
  const { firsts, nexts } = chain(fieldOfMember, fieldCount);
  const field = (index: number, rows = rowRange(0, objects.length)): BytesVector => {
    const [starts, ends, valid] = [
      new Int32Array(rows.length),
      new Int32Array(rows.length),
      new Uint8Array(rows.length),
    ];
    for (let i = 0, member = firsts[index]; i < rows.length; i++) {
      const row = rows[i];
      if (bare && isNull(objects, row) && !isNull(bare, row)) {
        starts[i] = bare.starts[row];
        ends[i] = bare.ends[row];
        valid[i] = 1;
      }
      for (; member >= 0 && member < objects.ends[row]; member = nexts[member]) {
        if (member < objects.starts[row]) continue;
        starts[i] = values.starts[member];
        ends[i] = values.ends[member];
        valid[i] = values.valid === null ? 1 : values.valid[member];
      }
    }
    return { ...values, length: rows.length, valid: valid.includes(0) ? valid : null, starts, ends };
  };
  return { field, valid: objects.valid };
}

export function uniformFields(json: BytesVector, columns: BytesVector[], fieldOfColumn: Int32Array): Fields {
  const byField = new Map(columns.map((column, i) => [fieldOfColumn[i], column]));
  const absent = { ...json, valid: new Uint8Array(json.length) };
  return { field: (index, rows) => someRows(byField.get(index) ?? absent, rows), valid: null };
}

/*
 * flechette makes an array of whatever length a FlatBuffer states, so a damaged count would use up the
 * heap. This visits every vector that it reads. By field number:
 *
 *   Schema           1 fields, 2 metadata
 *   Field            2 kind of type, 3 type, 5 children, 6 metadata
 *   Union            1 type ids
 *   RecordBatch      1 nodes, 2 buffers, 4 counts of variadic buffers
 *   DictionaryBatch  1 RecordBatch
 */
import { Type } from '@uwdata/flechette';
import { viewOf } from '../../vector/arrays.ts';
import { fieldAt, follow, HEADER, headSize, readHead } from './framing.ts';

/** The least that an element of any vector takes. */
const ELEMENT_BYTES = 4;

/** Refuses a message whose vectors together have more elements than its head has room for. */
export function checkCounts(message: Uint8Array): void {
  const { prefixBytes, headBytes } = headSize(message);
  const view = viewOf(message.subarray(prefixBytes, headBytes));
  let room = view.byteLength / ELEMENT_BYTES;

  const childOf = (table: number, field: number): number => follow(view, fieldAt(view, table, field));

  function countOf(table: number, field: number): number {
    const count = fieldAt(view, table, field) && view.getUint32(childOf(table, field), true);
    room -= count;
    if (room < 0) throw new Error('a count is larger than its message');
    return count;
  }

  function checkFields(table: number, field: number): void {
    for (let i = 1, count = countOf(table, field); i <= count; i++) {
      const column = follow(view, childOf(table, field) + i * ELEMENT_BYTES);
      if (view.getUint8(fieldAt(view, column, 2)) === Type.Union) countOf(childOf(column, 3), 1);
      countOf(column, 6);
      checkFields(column, 5);
    }
  }

  const { type } = readHead(message);
  const header = childOf(follow(view, 0), 2);
  if (type === HEADER.schema) {
    countOf(header, 2);
    checkFields(header, 1);
    return;
  }
  const batch = type === HEADER.dictionary ? childOf(header, 1) : header;
  for (const field of [1, 2, 4]) countOf(batch, field);
}

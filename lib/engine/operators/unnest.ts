import type { DataType } from '../../schema/types.ts';
import { checkExtent } from '../../vector/compact.ts';
import { conform } from '../../vector/conform.ts';
import { itemTypeOf } from '../../vector/read.ts';
import { slice } from '../../vector/slice.ts';
import { take, takeOrNull } from '../../vector/take.ts';
import type { Batch, ListVector } from '../../vector/vector.ts';

export const unnestedTypes = (types: DataType[], column: number): DataType[] =>
  types.with(column, itemTypeOf(types[column]));

/**
 * A row for each item of the lists in `column`, in at least one batch of at most `maxRows`.
 * `parents` gives the row that each came from.
 */
export function* unnest(
  batch: Batch,
  column: number,
  type: DataType,
  maxRows: number,
): Generator<{ batch: Batch; parents: Int32Array }> {
  const lists = conform(batch.columns[column], type) as ListVector;
  const cursor = new ItemCursor(lists);
  do {
    const { parents, items, inOrder } = cursor.next(maxRows);
    const elements = inOrder
      ? slice(lists.items, items[0] ?? 0, (items[0] ?? 0) + items.length)
      : takeOrNull(lists.items, items, itemTypeOf(type));
    const columns = batch.columns.map((vector, i) => (i === column ? elements : take(vector, parents)));
    yield { batch: { length: parents.length, columns }, parents };
  } while (cursor.remaining > 0);
}

/** Walks over the items of many lists. A null list counts as one item, numbered -1. */
export class ItemCursor {
  remaining = 0;
  private readonly lists: Pick<ListVector, 'starts' | 'ends' | 'valid'>;
  private row = 0;
  /** How many of the current row's items have been given. */
  private done = 0;

  constructor(lists: Pick<ListVector, 'starts' | 'ends' | 'valid'>) {
    this.lists = lists;
    const { starts, ends, valid } = lists;
    let total = 0;
    for (let row = 0; row < starts.length; row++)
      total += valid !== null && valid[row] === 0 ? 1 : ends[row] - starts[row];
    this.remaining = total;
  }

  next(maxItems: number): { parents: Int32Array; items: Int32Array; inOrder: boolean } {
    const count = Math.min(maxItems, this.remaining);
    checkExtent(count);
    const { starts, ends, valid } = this.lists;
    const [parents, items] = [new Int32Array(count), new Int32Array(count)];
    let { row, done } = this;
    let inOrder = true;
    for (let at = 0; at < count; row++, done = 0) {
      const isNull = valid !== null && valid[row] === 0;
      const first = isNull ? -1 : starts[row];
      const end = isNull ? 0 : ends[row];
      let item = first + done;
      if (item < end && (isNull || (at > 0 && item !== items[at - 1] + 1))) inOrder = false;
      for (; item < end && at < count; item++, at++) {
        parents[at] = row;
        items[at] = item;
      }
      if (item < end) {
        done = item - first;
        break;
      }
    }
    [this.row, this.done] = [row, done];
    this.remaining -= count;
    return { parents, items, inOrder };
  }
}

import { concat } from '../../vector/concat.ts';
import { slice } from '../../vector/slice.ts';
import type { LeafColumn } from './columns.ts';
import { type Entries, rawTypeOf } from './pages.ts';

function sliceEntries({ values, definitions, repetitions }: Entries, start: number, end: number): Entries {
  return {
    values: slice(values, start, end),
    definitions: definitions?.subarray(start, end) ?? null,
    repetitions: repetitions?.subarray(start, end) ?? null,
  };
}

function joinLevels(parts: (Int32Array | null)[], length: number): Int32Array | null {
  if (!parts[0]) return null;
  const joined = new Int32Array(length);
  let at = 0;
  for (const part of parts as Int32Array[]) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
}

/** Hands out a leaf column by whole rows, whose entries may lie in several pages. */
export class RowCursor {
  private page: Entries | undefined;
  private at = 0;
  private row = 0;

  constructor(
    private readonly pages: Iterator<Entries, undefined>,
    private readonly leaf: LeafColumn,
  ) {}

  /** `start` never goes back. */
  read(start: number, count: number): Entries {
    while (this.row < start) this.advance(Math.min(count, start - this.row));
    const parts = this.advance(count);
    if (parts.length === 1) return parts[0];
    const values = concat(
      parts.map((part) => part.values),
      rawTypeOf(this.leaf),
    );
    return {
      values,
      definitions: joinLevels(
        parts.map((part) => part.definitions),
        values.length,
      ),
      repetitions: joinLevels(
        parts.map((part) => part.repetitions),
        values.length,
      ),
    };
  }

  private advance(count: number): Entries[] {
    const parts: Entries[] = [];
    let left = count;
    // A row of a list column ends only where the next one starts.
    while (left > 0 || this.leaf.repeats > 0) {
      if (!this.page || this.at === this.page.values.length) [this.page, this.at] = [this.pages.next().value, 0];
      if (!this.page) break;
      const { values, repetitions } = this.page;
      let end = this.at;
      if (repetitions) {
        for (; end < values.length && (left > 0 || repetitions[end] > 0); end++) if (repetitions[end] === 0) left--;
      } else {
        end = Math.min(values.length, end + left);
        left -= end - this.at;
      }
      if (end > this.at) parts.push(sliceEntries(this.page, this.at, end));
      this.at = end;
      if (end < values.length) break;
    }
    if (left > 0) throw new Error('a column has fewer rows than its row group');
    this.row += count;
    return parts;
  }
}

/* Which rows of a column are null. Only the values of the others are stored. */
import { malformed } from '../../tfile/byte-reader.ts';
import { takeBytes } from '../../vector/take.ts';
import { gatherInts } from './ints.ts';
import type { PageReader, PageWriter, Picks } from './page.ts';
import { scratchBytes, scratchInts } from './scratch.ts';

export interface Validity {
  /** How many values are stored. */
  present: number;
  /** For each picked row. Null if all rows or none are null. */
  valid: Uint8Array | null;
  /** The stored value for each picked row. A null row gets a neighbour's, so one pass fills the whole vector. */
  picks: Picks;
}

/** Returns the rows that are not null, or null if that is all of them. */
export function writeValidity(page: PageWriter, valid: Uint8Array | null): Int32Array | null {
  if (!valid?.includes(0)) {
    page.vint(0);
    return null;
  }
  const [rows, bitmap] = [scratchInts(valid.length), scratchBytes(Math.ceil(valid.length / 8)).fill(0)];
  let present = 0;
  for (let row = 0; row < valid.length; row++) {
    rows[present] = row;
    present += valid[row];
    bitmap[row >> 3] |= valid[row] << (row & 7);
  }
  page.vint(valid.length - present);
  if (present > 0) page.section(bitmap);
  return rows.subarray(0, present);
}

/** Returns the number of bits that are set. */
function expand(bitmap: Uint8Array, valid: Uint8Array, slots: Int32Array): number {
  let present = 0;
  for (let row = 0; row < valid.length; row++) {
    const bit = (bitmap[row >> 3] >> (row & 7)) & 1;
    valid[row] = bit;
    slots[row] = present;
    present += bit;
  }
  return present;
}

export function readValidity(page: PageReader, count: number, picks: Picks): Validity {
  const present = count - page.count(count, 0);
  if (present === count || present === 0) return { present, valid: null, picks };
  const [valid, slots] = [picks ? scratchBytes(count) : new Uint8Array(count), scratchInts(count)];
  if (expand(page.section(Math.ceil(count / 8)), valid, slots) !== present) {
    throw malformed('a page miscounts its nulls');
  }
  slots.fill(present - 1, valid.lastIndexOf(1));
  if (!picks) return { present, valid, picks: slots };
  return { present, valid: takeBytes(valid, picks), picks: gatherInts(slots, picks) };
}

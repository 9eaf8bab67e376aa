import { type DataType, isSimple, sameType } from '../../schema/types.ts';
import { packList } from '../../vector/compact.ts';
import { fieldType } from '../../vector/concat.ts';
import { itemTypeOf } from '../../vector/read.ts';
import { take } from '../../vector/take.ts';
import { isFixed, type ListVector, type VariantVector, type Vector } from '../../vector/vector.ts';
import { gatherInts, writeInts } from './ints.ts';
import { writeLengths } from './lengths.ts';
import type { PageWriter } from './page.ts';
import { scratchInts } from './scratch.ts';
import { writeSimpleValues } from './simple-values.ts';
import { deeperToWrite, writeType } from './stored-type.ts';
import { writeValidity } from './validity.ts';

function writeList(page: PageWriter, vector: ListVector, itemType: DataType, depth: number): void {
  page.announce(writeLengths(page, vector), itemType);
  writeColumn(page, packList(vector).items, itemType, depth);
}

/** Values that all have the type, and none of which is null. */
function writeValues(page: PageWriter, vector: Vector, type: DataType, depth: number): void {
  const inner = deeperToWrite(depth);
  if (vector.kind === 'list') writeList(page, vector, itemTypeOf(type), inner);
  else if (vector.kind !== 'record' || isSimple(type)) writeSimpleValues(page, vector);
  else {
    vector.fields.forEach((field, i) => {
      page.framed((frame) => writeColumn(frame, field, fieldType(type, i), inner));
    });
  }
}

/** For each member, the slots of its values in row order. */
function slotsByMember({ tags, slots, members, length }: VariantVector): Int32Array[] {
  const counts = new Int32Array(members.length);
  for (let row = 0; row < length; row++) counts[tags[row]]++;
  const byMember = Array.from(counts, (count) => scratchInts(count));
  for (let row = length - 1; row >= 0; row--) byMember[tags[row]][--counts[tags[row]]] = slots[row];
  return byMember;
}

/** Each member holds its rows' values in row order, so the tags are enough to find them. */
function writeVariant(page: PageWriter, vector: VariantVector, declared: DataType, depth: number): void {
  const used: VariantVector['members'] = [];
  const newTags = Int32Array.from(slotsByMember(vector), (slots, tag) => {
    const member = vector.members[tag];
    return slots.length > 0 ? used.push({ type: member.type, vector: take(member.vector, slots) }) - 1 : 0;
  });
  if (used.length === 1 && sameType(used[0].type, declared)) {
    writeValues(page.vint(0), used[0].vector, declared, depth);
    return;
  }
  writeInts(page.vint(used.length), gatherInts(newTags, vector.tags));
  for (const member of used) {
    writeType(page, member.type, depth);
    page.announce(member.vector.length, member.type);
    writeValues(page, member.vector, member.type, depth);
  }
}

/** Writes a vector: its nulls, the types of its values if they differ from `type`, and the values. */
export function writeColumn(page: PageWriter, vector: Vector, type: DataType, depth = 0): void {
  const presentRows = writeValidity(page, vector.valid, isFixed(vector) || vector.kind === 'dictionary');
  const all = { ...vector, valid: null };
  const present = presentRows ? take(all, presentRows) : all;
  if (present.length === 0) return;
  if (present.kind === 'variant') writeVariant(page, present, type, depth);
  else writeValues(page.vint(0), present, type, depth);
}

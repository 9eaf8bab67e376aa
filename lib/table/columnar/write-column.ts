import { type DataType, isSimple, sameType } from '../../schema/types.ts';
import { compact, packList } from '../../vector/compact.ts';
import { fieldType } from '../../vector/concat.ts';
import { itemTypeOf } from '../../vector/read.ts';
import { take } from '../../vector/take.ts';
import type { ListVector, VariantVector, Vector } from '../../vector/vector.ts';
import { writeInts } from './ints.ts';
import { writeLengths } from './lengths.ts';
import type { PageWriter } from './page.ts';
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

/** Each member holds its rows' values in row order, so the tags are enough to find them. */
function writeVariant(page: PageWriter, vector: VariantVector, declared: DataType, depth: number): void {
  const { members, tags } = compact(vector) as VariantVector;
  const used = members.filter((member) => member.vector.length > 0);
  if (used.length === 1 && sameType(used[0].type, declared)) {
    writeValues(page.vint(0), used[0].vector, declared, depth);
    return;
  }
  const usedTags = members.map((member) => used.indexOf(member));
  writeInts(
    page.vint(used.length),
    tags.map((tag) => usedTags[tag]),
  );
  for (const member of used) {
    writeType(page, member.type, depth);
    page.announce(member.vector.length, member.type);
    writeValues(page, member.vector, member.type, depth);
  }
}

/** Writes a vector: its nulls, the types of its values if they differ from `type`, and the values. */
export function writeColumn(page: PageWriter, vector: Vector, type: DataType, depth = 0): void {
  const presentRows = writeValidity(page, vector.valid);
  const all = { ...vector, valid: null };
  const present = presentRows ? take(all, presentRows) : all;
  if (present.length === 0) return;
  if (present.kind === 'variant') writeVariant(page, present, type, depth);
  else writeValues(page.vint(0), present, type, depth);
}

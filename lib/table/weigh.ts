import { packList } from '../vector/compact.ts';
import { isFixed, type Vector } from '../vector/vector.ts';

/** About how many bytes these very rows take, whatever else their memory holds. */
export function weigh(vector: Vector): number {
  if (isFixed(vector)) return vector.values.byteLength;
  let bytes = 4 * vector.length;
  switch (vector.kind) {
    case 'bytes': {
      const { starts, ends } = vector;
      for (let row = 0; row < starts.length; row++) bytes += ends[row] - starts[row];
      return bytes;
    }
    case 'dictionary': {
      const [{ starts, ends }, { codes }] = [vector.entries, vector];
      for (let row = 0; row < codes.length; row++) bytes += ends[codes[row]] - starts[codes[row]];
      return bytes;
    }
    case 'record':
      return weighAll(vector.fields);
    case 'list':
      return bytes + weigh(packList(vector).items);
    case 'variant': {
      const means = vector.members.map((member) => weigh(member.vector) / (member.vector.length || 1));
      return vector.tags.reduce((total, tag) => total + (means[tag] ?? 0), bytes);
    }
  }
}

export const weighAll = (vectors: readonly Vector[]): number => vectors.reduce((sum, vector) => sum + weigh(vector), 0);

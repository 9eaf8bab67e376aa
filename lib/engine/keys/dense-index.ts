import { rowLoop } from '../../vector/generate.ts';
import type { IntVector, LongVector, Vector, WideLongVector } from '../../vector/vector.ts';

type WholeNumbers = IntVector | LongVector | WideLongVector;

/** The most unused places for each row, beyond which a hash table is the smaller. */
const MAX_SPARSENESS = 8;

function asDoubles(vector: WholeNumbers): Float64Array {
  if (vector.kind === 'wideLong') return Float64Array.from(vector.values, Number);
  return vector.kind === 'long' ? vector.values : new Float64Array(vector.values);
}

const placesOf = rowLoop<[Float64Array, number, number, Int32Array]>(
  'placesOf',
  'values, min, outside, places',
  'const place = values[i] - min; places[i] = place >= 0 && place < outside ? place : outside;',
);

const idsAt = rowLoop<[Int32Array, Int32Array]>('idsAt', 'places, ids', 'ids[i] = places[ids[i]] - 1;');

/** Numbers whole-number keys that lie close together, as most identifiers do, by their place in an array. */
export class DenseIndex {
  size = 0;
  /** Ids plus one. The last place stays empty, for keys out of range. */
  private readonly places: Int32Array;
  private readonly min: number;

  private constructor(min: number, max: number) {
    this.min = min;
    this.places = new Int32Array(max - min + 2);
  }

  /** An empty index with room for `keys`, if they are dense enough. */
  static for(keys: Vector): DenseIndex | undefined {
    if (keys.kind !== 'int' && keys.kind !== 'long') return undefined;
    const [values, { valid }] = [asDoubles(keys), keys];
    let min = Number.POSITIVE_INFINITY;
    let max = Number.NEGATIVE_INFINITY;
    for (let row = 0; row < values.length; row++) {
      if (valid !== null && valid[row] === 0) continue;
      min = Math.min(min, values[row]);
      max = Math.max(max, values[row]);
    }
    return min <= max && max - min < MAX_SPARSENESS * values.length + 4096 ? new DenseIndex(min, max) : undefined;
  }

  /** Gives each new key the next id, and returns each row's; -1 for a null. */
  insert(keys: Vector): Int32Array {
    const { places, min } = this;
    const [values, { valid }] = [asDoubles(keys as WholeNumbers), keys];
    const ids = new Int32Array(values.length).fill(-1);
    for (let row = 0; row < values.length; row++) {
      if (valid !== null && valid[row] === 0) continue;
      const place = (values[row] - min) | 0;
      if (places[place] === 0) places[place] = ++this.size;
      ids[row] = places[place] - 1;
    }
    return ids;
  }

  /** The id of each row, or -1. That of a null is arbitrary. */
  find(keys: Vector): Int32Array {
    const { places, min } = this;
    const values = asDoubles(keys as WholeNumbers);
    const ids = new Int32Array(values.length);
    placesOf(values.length, values, min, places.length - 1, ids);
    // Apart from the range checks, so that nothing keeps the cache misses from overlapping.
    idsAt(ids.length, places, ids);
    return ids;
  }
}

import { rowLoop } from '../../vector/generate.ts';
import type { IntVector, LongVector, Vector, WideLongVector } from '../../vector/vector.ts';

type WholeNumbers = IntVector | LongVector | WideLongVector;

/** The most unused places for each row, beyond which a hash table is the smaller. */
const MAX_SPARSENESS = 8;

function asDoubles(vector: WholeNumbers): Float64Array {
  if (vector.kind === 'wideLong') return Float64Array.from(vector.values, Number);
  return vector.kind === 'long' ? vector.values : new Float64Array(vector.values);
}

const widenBounds = rowLoop<[Float64Array, Uint8Array | null, Float64Array]>(
  'widenBounds',
  'values, valid, bounds',
  `if (valid === null || valid[i] !== 0) {
    bounds[0] = Math.min(bounds[0], values[i]);
    bounds[1] = Math.max(bounds[1], values[i]);
  }`,
);

const numberKeys = rowLoop<[Float64Array, Uint8Array | null, number, Int32Array, Int32Array]>(
  'numberKeys',
  'values, valid, min, places, ids',
  `if (valid !== null && valid[i] === 0) ids[i] = -1;
  else {
    const place = (values[i] - min) | 0;
    if (places[place] === 0) places[place] = ++carry;
    ids[i] = places[place] - 1;
  }`,
);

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
    const bounds = Float64Array.of(Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY);
    widenBounds(keys.length, asDoubles(keys), keys.valid, bounds);
    const [min, max] = bounds;
    return min <= max && max - min < MAX_SPARSENESS * keys.length + 4096 ? new DenseIndex(min, max) : undefined;
  }

  /** Takes the keys that the index was made for, and returns each row's id; -1 for a null. */
  insert(keys: Vector): Int32Array {
    const ids = new Int32Array(keys.length);
    this.size = numberKeys(keys.length, asDoubles(keys as WholeNumbers), keys.valid, this.min, this.places, ids);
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

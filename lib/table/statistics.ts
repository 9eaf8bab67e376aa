import type { DataType } from '../schema/types.ts';
import { ByteReader } from '../tfile/byte-reader.ts';
import { ByteWriter } from '../tfile/byte-writer.ts';
import { viewOf } from '../vector/arrays.ts';
import { take } from '../vector/take.ts';
import type { BytesVector, DictionaryVector, FixedVector, Vector } from '../vector/vector.ts';
import { higherKey, keyAt, lowerKey } from './key-bounds.ts';
import { encodeKeys, isKeyType } from './keys.ts';
import { weigh } from './weigh.ts';

/** Longer bounds are cut to this length. */
export const BOUND_BYTES = 64;

export interface Bounds {
  /** The lowest and highest value that is not null, each as the key of that column alone. */
  min: Uint8Array;
  max: Uint8Array;
}

export const widestBounds = (all: Bounds[]): Bounds =>
  all.reduce((a, b) => ({ min: lowerKey(a.min, b.min), max: higherKey(a.max, b.max) }));

export const narrowestBounds = (all: Bounds[]): Bounds =>
  all.reduce((a, b) => ({ min: higherKey(a.min, b.min), max: lowerKey(a.max, b.max) }));

/** What is known of one column in one block. */
export interface Statistics {
  rows: number;
  nulls?: number;
  /** About how much memory the values take once they are decoded. */
  bytes?: number;
  bounds?: Bounds;
}

export function statisticsOf(vector: Vector, type: DataType): Statistics {
  const { valid, length: rows } = vector;
  const nulls = valid ? countNulls(valid) : 0;
  const bytes = Math.ceil(weigh(vector));
  if (nulls === rows || vector.kind === 'variant' || !isKeyType(type)) return { rows, nulls, bytes };
  const keys = encodeKeys([extremesOf(vector)], [type]);
  return { rows, nulls, bytes, bounds: { min: cutBound(keyAt(keys, 0)), max: cutBound(keyAt(keys, 1)) } };
}

function countNulls(valid: Uint8Array): number {
  let nulls = 0;
  for (let row = 0; row < valid.length; row++) nulls += 1 - valid[row];
  return nulls;
}

export const cutBound = (key: Uint8Array): Uint8Array => key.subarray(0, BOUND_BYTES);

/** Two rows: the lowest value and the highest. A datetime goes by its milliseconds. */
function extremesOf(vector: Vector): Vector {
  if (vector.kind === 'dictionary') return extremesOf(usedEntries(vector));
  if (vector.kind === 'bytes') return take(vector, extremeTexts(vector));
  const numbers = (vector.kind === 'record' ? vector.fields[0] : vector) as FixedVector;
  const first = vector.valid?.indexOf(1) ?? 0;
  const find =
    numbers.kind === 'int' ? extremeInts : numbers.values instanceof Float64Array ? extremeDoubles : extremeOthers;
  return take(vector, find(numbers.values as never, vector.valid, first));
}

function usedEntries({ codes, entries, valid }: DictionaryVector): BytesVector {
  const used = new Uint8Array(entries.length);
  for (let row = 0; row < codes.length; row++) if (valid === null || valid[row]) used[codes[row]] = 1;
  return { ...entries, valid: used };
}

// The common arrays have loops of their own, which stay monomorphic. NaN is the highest value, as in keys.

function extremeInts(values: Int32Array, valid: Uint8Array | null, first: number): Int32Array {
  let [low, high] = [first, first];
  for (let row = first + 1; row < values.length; row++) {
    if (valid !== null && !valid[row]) continue;
    if (values[row] < values[low]) low = row;
    else if (values[row] > values[high]) high = row;
  }
  return Int32Array.of(low, high);
}

function extremeDoubles(values: Float64Array, valid: Uint8Array | null, first: number): Int32Array {
  let [low, high] = [first, first];
  for (let row = first; row < values.length; row++) {
    if (valid !== null && !valid[row]) continue;
    if (values[row] < values[low]) low = row;
    else if (values[row] > values[high]) high = row;
    else if (Number.isNaN(values[row])) return extremeOthers(values, valid, first);
  }
  return Int32Array.of(low, high);
}

function extremeOthers(values: FixedVector['values'], valid: Uint8Array | null, first: number): Int32Array {
  let [low, high] = [first, first];
  for (let row = first + 1; row < values.length; row++) {
    if (valid !== null && !valid[row]) continue;
    if (values[row] < values[low] || Number.isNaN(values[low])) low = row;
    if (values[row] > values[high] || Number.isNaN(values[row])) high = row;
  }
  return Int32Array.of(low, high);
}

/** Most values share the prefix of both extremes and then lie between them, which one word shows. */
function extremeTexts({ data, starts, ends, valid, length }: BytesVector): Int32Array {
  const view = viewOf(data);
  let low = valid?.indexOf(1) ?? 0;
  let high = low;
  let shared = 0;
  let lowWord = 0;
  let highWord = 0;
  for (let row = low + 1; row < length; row++) {
    if (valid !== null && !valid[row]) continue;
    const start = starts[row];
    const end = ends[row];
    const word = wordAt(view, start + shared, end);
    if (word > lowWord && word < highWord && sharedLength(view, start, starts[low], shared) === shared) continue;
    if (isBefore(view, start, end, starts[low], ends[low])) low = row;
    else if (isBefore(view, starts[high], ends[high], start, end)) high = row;
    else continue;
    shared = sharedLength(
      view,
      starts[low],
      starts[high],
      Math.min(ends[low] - starts[low], ends[high] - starts[high]),
    );
    lowWord = wordAt(view, starts[low] + shared, ends[low]);
    highWord = wordAt(view, starts[high] + shared, ends[high]);
  }
  return Int32Array.of(low, high);
}

/** Up to three bytes, filled up with zeros, as a number that orders them. */
function wordAt(view: DataView, at: number, end: number): number {
  if (at + 4 <= end) return view.getInt32(at) >>> 8;
  let word = 0;
  for (let i = at; i < at + 3; i++) word = (word << 8) | (i < end ? view.getUint8(i) : 0);
  return word;
}

function sharedLength(view: DataView, a: number, b: number, most: number): number {
  let i = 0;
  while (i + 4 <= most && view.getInt32(a + i, true) === view.getInt32(b + i, true)) i += 4;
  while (i < most && view.getUint8(a + i) === view.getUint8(b + i)) i++;
  return i;
}

function isBefore(view: DataView, a: number, aEnd: number, b: number, bEnd: number): boolean {
  const most = Math.min(aEnd - a, bEnd - b);
  const i = sharedLength(view, a, b, most);
  return i < most ? view.getUint8(a + i) < view.getUint8(b + i) : aEnd - a < bEnd - b;
}

export function encodeStatistics(columns: Statistics[]): Uint8Array {
  const out = new ByteWriter();
  for (const { nulls = 0, bytes = 0, bounds } of columns) {
    out
      .vint(nulls)
      .vint(bytes)
      .vint(bounds ? 1 : 0);
    if (bounds) out.vbytes(bounds.min).vbytes(bounds.max);
  }
  return out.finish();
}

export function decodeStatistics(bytes: Uint8Array, rows: number): Statistics[] {
  const reader = new ByteReader(bytes);
  const columns: Statistics[] = [];
  while (reader.remaining > 0) {
    const [nulls, size] = [reader.size(), reader.size()];
    columns.push({
      rows,
      nulls,
      bytes: size,
      bounds: reader.vint() ? { min: reader.vbytes(), max: reader.vbytes() } : undefined,
    });
  }
  return columns;
}

import { viewOf } from './arrays.ts';
import { checkExtent } from './compact.ts';
import { generated, repeated } from './generate.ts';
import { remembering } from './remembering.ts';
import { OVERRUN, TEXT_BINDINGS, textCopy, textRange, textSetUp } from './text-code.ts';
import { totalLength } from './total-length.ts';
import { type BytesVector, packedBytesVector, type TextVector } from './vector.ts';

const MAX_PARTS_IN_LOOP = 6;
const BLOCK_ROWS = 256;

type JoinBlock = (
  parts: readonly TextVector[],
  first: number,
  end: number,
  view: DataView,
  offsets: Int32Array,
) => void;

/** From the parts' kinds, with commas between them. */
const joinerFor = remembering((shape): JoinBlock => {
  const kinds = shape.split(',') as TextVector['kind'][];
  const source = `return function joinRows(parts, first, end, view, offsets) {
    ${repeated(kinds.length, (k) => `const part${k} = parts[${k}]; ${textSetUp(`part${k}`, kinds[k])}`)}
    for (let row = first, at = offsets[first]; row < end; row++) {
      ${repeated(kinds.length, (k) => `${textRange(`part${k}`, kinds[k])} ${textCopy(`part${k}`)}`)}
      offsets[row + 1] = at;
    }
  }`;
  return generated(source, TEXT_BINDINGS);
});

/** For each row, the parts' bytes one after another. Nulls are ignored. */
export function joinRows(parts: readonly TextVector[]): BytesVector {
  if (parts.length === 1 && parts[0].kind === 'bytes') return parts[0];
  if (parts.length > MAX_PARTS_IN_LOOP) {
    const step = Math.ceil(parts.length / MAX_PARTS_IN_LOOP);
    const count = Math.ceil(parts.length / step);
    return joinRows(Array.from({ length: count }, (_, i) => joinRows(parts.slice(i * step, (i + 1) * step))));
  }
  const [{ length }, size] = [parts[0], parts.reduce((sum, part) => sum + totalLength(part), 0)];
  checkExtent(size);
  const [data, offsets] = [new Uint8Array(size + OVERRUN), new Int32Array(length + 1)];
  const [view, join] = [viewOf(data), joinerFor(parts.map(({ kind }) => kind).join())];
  for (let row = 0; row < length; row += BLOCK_ROWS)
    join(parts, row, Math.min(length, row + BLOCK_ROWS), view, offsets);
  return packedBytesVector(data.subarray(0, size), offsets, null);
}

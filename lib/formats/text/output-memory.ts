/* Fresh memory has to be zeroed, faulted in and collected. So text that has reached its file gives its memory to the next. */

const MAX_KEPT_BYTES = 16 * 2 ** 20;

const handedOut = new WeakSet<ArrayBufferLike>();
let spare: Uint8Array | undefined;

/** At least `size` bytes, whose contents are arbitrary. */
export function outputMemory(size: number): Uint8Array {
  const fits = spare !== undefined && spare.length >= size && spare.length <= 4 * size;
  // The next batch is often a little longer.
  const memory = fits ? (spare as Uint8Array) : new Uint8Array(size < MAX_KEPT_BYTES ? size + (size >> 4) : size);
  if (fits) spare = undefined;
  handedOut.add(memory.buffer);
  return memory;
}

/** Nothing may use `text` afterwards. */
export function recycle({ buffer }: Uint8Array): void {
  if (handedOut.delete(buffer) && buffer.byteLength <= MAX_KEPT_BYTES) spare = new Uint8Array(buffer);
}

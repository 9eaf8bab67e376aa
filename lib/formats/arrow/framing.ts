import { viewOf } from '../../vector/arrays.ts';

/*
 * flechette works on whole tables in memory. To go a batch at a time, this file finds and frames
 * the messages itself, which takes a few fields of their FlatBuffers:
 *
 *   stream   message..., end marker
 *   file     "ARROW1\0\0", stream, Footer, int32 its size, "ARROW1"
 *   message  int32 -1, int32 size, Message, body
 *   Message  0 version, 1 header type, 2 header, 3 body size
 *   Footer   0 version, 1 schema, 2 dictionary blocks, 3 record blocks
 *   block    int64 offset, int32 size before the body, 4 unused bytes, int64 body size
 */

export const MAGIC = 'ARROW1';
export const HEADER = { schema: 1, dictionary: 2, records: 3 } as const;
export const PREFIX_BYTES = 8;
const BLOCK_BYTES = 24;
const VERSION_5 = 4;

/** Where a message lies in a file. */
export interface Block {
  offset: number;
  headBytes: number;
  bodyBytes: number;
}

export const follow = (view: DataView, at: number): number => at + view.getUint32(at, true);

/** Where a table's field is, or 0 if it is absent. */
export function fieldAt(view: DataView, table: number, field: number): number {
  const [slots, slot] = [table - view.getInt32(table, true), 4 + 2 * field];
  const distance = slot < view.getInt16(slots, true) ? view.getInt16(slots + slot, true) : 0;
  return distance && table + distance;
}

const int64At = (view: DataView, at: number): number => (at ? Number(view.getBigInt64(at, true)) : 0);

/** The size of a message's prefix, and of all before its body. Before Arrow 0.15 there was no -1. */
export function headSize(prefix: Uint8Array): { prefixBytes: number; headBytes: number } {
  const prefixBytes = viewOf(prefix).getInt32(0, true) === -1 ? PREFIX_BYTES : 4;
  return { prefixBytes, headBytes: prefixBytes + viewOf(prefix).getUint32(prefixBytes - 4, true) };
}

export interface MessageHead {
  type: number;
  bodyBytes: number;
  /** For a dictionary: its id, and whether it adds to the last one with that id. */
  id: number;
  isDelta: boolean;
}

export function readHead(head: Uint8Array): MessageHead {
  const view = viewOf(head.subarray(headSize(head).prefixBytes));
  const message = follow(view, 0);
  const [type, bodyBytes] = [view.getUint8(fieldAt(view, message, 1)), int64At(view, fieldAt(view, message, 3))];
  if (type !== HEADER.dictionary) return { type, bodyBytes, id: 0, isDelta: false };
  const header = follow(view, fieldAt(view, message, 2));
  const deltaAt = fieldAt(view, header, 2);
  return {
    type,
    bodyBytes,
    id: int64At(view, fieldAt(view, header, 0)),
    isDelta: deltaAt > 0 && view.getUint8(deltaAt) > 0,
  };
}

function blocksAt(view: DataView, field: number): Block[] {
  if (!field) return [];
  const start = follow(view, field);
  const count = view.getUint32(start, true);
  if (count * BLOCK_BYTES > view.byteLength) throw new Error('its footer is too short');
  return Array.from({ length: count }, (_, i) => {
    const at = start + 4 + i * BLOCK_BYTES;
    return { offset: int64At(view, at), headBytes: view.getInt32(at + 8, true), bodyBytes: int64At(view, at + 16) };
  });
}

const ROOT_AT = 16;

/**
 * Starts a FlatBuffer whose root table has the given fields, as distances from its start, and that
 * ends with `inner`. References only point forward, so the root may refer into `inner` as it is.
 */
function withRoot(fields: number[], ownBytes: number, inner: Uint8Array): { bytes: Uint8Array; view: DataView } {
  const bytes = new Uint8Array(ownBytes + Math.ceil(inner.length / 8) * 8);
  const view = viewOf(bytes);
  view.setUint32(0, ROOT_AT, true);
  for (const [i, slot] of [12, 16, ...fields].entries()) view.setUint16(4 + 2 * i, slot, true);
  view.setInt32(ROOT_AT, ROOT_AT - 4, true);
  bytes.set(inner, ownBytes);
  return { bytes, view };
}

const point = (view: DataView, from: number, to: number): void => view.setUint32(from, to - from, true);

/** A footer's blocks, and its schema as a message. */
export function readFooter(footer: Uint8Array): { schema: Uint8Array; dictionaries: Block[]; records: Block[] } {
  const held = viewOf(footer);
  const root = follow(held, 0);
  const { bytes, view } = withRoot([4, 6, 8, 0], 32, footer);
  view.setInt16(ROOT_AT + 4, fieldAt(held, root, 0) && held.getInt16(fieldAt(held, root, 0), true), true);
  view.setUint8(ROOT_AT + 6, HEADER.schema);
  point(view, ROOT_AT + 8, 32 + follow(held, fieldAt(held, root, 1)));
  const schema = new Uint8Array(PREFIX_BYTES + bytes.length);
  new Int32Array(schema.buffer).set([-1, bytes.length]);
  schema.set(bytes, PREFIX_BYTES);
  return {
    schema,
    dictionaries: blocksAt(held, fieldAt(held, root, 2)),
    records: blocksAt(held, fieldAt(held, root, 3)),
  };
}

/** The footer of a file with this schema message and these record batches. */
export function writeFooter(schema: Uint8Array, records: Block[]): Uint8Array {
  const message = schema.subarray(PREFIX_BYTES);
  const held = viewOf(message);
  const blocksStart = 40;
  const ownBytes = blocksStart + records.length * BLOCK_BYTES;
  const { bytes, view } = withRoot([4, 8, 0, 12], ownBytes, message);
  view.setInt16(ROOT_AT + 4, VERSION_5, true);
  point(view, ROOT_AT + 8, ownBytes + follow(held, fieldAt(held, follow(held, 0), 2)));
  point(view, ROOT_AT + 12, blocksStart - 4);
  view.setUint32(blocksStart - 4, records.length, true);
  records.forEach(({ offset, headBytes, bodyBytes }, i) => {
    const at = blocksStart + i * BLOCK_BYTES;
    view.setBigInt64(at, BigInt(offset), true);
    view.setInt32(at + 8, headBytes, true);
    view.setBigInt64(at + 16, BigInt(bodyBytes), true);
  });
  return bytes;
}

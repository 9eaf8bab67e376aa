/*
 * A zip ends with a directory of its members, so one can be read without the others:
 *
 *   (local header, data)...   directory entry...   [zip64 end, zip64 locator]   end record, comment
 *
 * fflate reads a zip only whole or as a stream, which is why the directory is read here.
 */
import { DataError, LimitError } from '../../diagnostics/errors.ts';
import type { ReadableFile } from '../file-system.ts';

export interface Member {
  /** With "/" between folders. A folder's own name ends in one. */
  name: string;
  isEncrypted: boolean;
  method: number;
  crc: number;
  storedSize: number;
  size: number;
  headerOffset: number;
}

const SIGNATURES = { end: 0x06054b50, locator: 0x07064b50, end64: 0x06064b50, entry: 0x02014b50, local: 0x04034b50 };
const SIZES = { end: 22, locator: 20, end64: 56, entry: 46, local: 30 };
const MAX_COMMENT = 0xffff;
const MAX_DIRECTORY_BYTES = 128 * 2 ** 20;
/** Says that the real value is in the zip64 field. */
const OVERFLOW = 0xffffffff;

export function damagedZip(path: string, reason: string): DataError {
  return new DataError('zip.damaged', `"${path}" is not a whole zip file: ${reason}`);
}

async function viewOf(file: ReadableFile, path: string, offset: number, length: number): Promise<DataView> {
  if (offset + length > file.size) throw damagedZip(path, 'it points past its own end');
  const bytes = await file.read(offset, length);
  return new DataView(bytes.buffer, bytes.byteOffset, length);
}

const u16 = (view: DataView, at: number): number => view.getUint16(at, true);
const u32 = (view: DataView, at: number): number => view.getUint32(at, true);
const u64 = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

async function findDirectory(file: ReadableFile, path: string): Promise<{ offset: number; length: number }> {
  const tailLength = Math.min(file.size, SIZES.locator + SIZES.end + MAX_COMMENT);
  const tail = await viewOf(file, path, file.size - tailLength, tailLength);
  let end = tailLength - SIZES.end;
  while (end >= 0 && u32(tail, end) !== SIGNATURES.end) end--;
  if (end < 0) throw damagedZip(path, 'its directory is missing');
  const locator = end - SIZES.locator;
  if (locator < 0 || u32(tail, locator) !== SIGNATURES.locator) {
    return { length: u32(tail, end + 12), offset: u32(tail, end + 16) };
  }
  const end64 = await viewOf(file, path, u64(tail, locator + 8), SIZES.end64);
  if (u32(end64, 0) !== SIGNATURES.end64) throw damagedZip(path, 'its zip64 directory is missing');
  return { length: u64(end64, 40), offset: u64(end64, 48) };
}

function widen(member: Member, view: DataView, extraStart: number, extraEnd: number): void {
  for (let at = extraStart; at + 4 <= extraEnd; at += 4 + u16(view, at + 2)) {
    if (u16(view, at) !== 1) continue;
    const overflowed = (['size', 'storedSize', 'headerOffset'] as const).filter((key) => member[key] === OVERFLOW);
    for (const [i, key] of overflowed.entries()) {
      if (at + 12 + 8 * i <= extraEnd) member[key] = u64(view, at + 4 + 8 * i);
    }
  }
}

export async function readDirectory(file: ReadableFile, path: string): Promise<Member[]> {
  const { offset, length } = await findDirectory(file, path);
  if (length > MAX_DIRECTORY_BYTES && offset + length <= file.size) {
    throw new LimitError('zip.too-large', `the directory of "${path}" is over the limit of 128 MB`);
  }
  const view = await viewOf(file, path, offset, length);
  const decoder = new TextDecoder();
  const members: Member[] = [];
  for (let at = 0; at < length; ) {
    const nameStart = at + SIZES.entry;
    if (nameStart > length || u32(view, at) !== SIGNATURES.entry) throw damagedZip(path, 'its directory is damaged');
    const nameEnd = nameStart + u16(view, at + 28);
    const extraEnd = nameEnd + u16(view, at + 30);
    if (extraEnd > length) throw damagedZip(path, 'its directory is cut short');
    const name = decoder.decode(new Uint8Array(view.buffer, view.byteOffset + nameStart, nameEnd - nameStart));
    const member: Member = {
      // Some Windows tools write backslashes.
      name: name.replaceAll('\\', '/'),
      isEncrypted: (u16(view, at + 8) & 1) !== 0,
      method: u16(view, at + 10),
      crc: u32(view, at + 16),
      storedSize: u32(view, at + 20),
      size: u32(view, at + 24),
      headerOffset: u32(view, at + 42),
    };
    widen(member, view, nameEnd, extraEnd);
    members.push(member);
    at = extraEnd + u16(view, at + 32);
  }
  return members;
}

export async function dataOffsetOf(file: ReadableFile, path: string, member: Member): Promise<number> {
  const header = await viewOf(file, path, member.headerOffset, SIZES.local);
  const offset = member.headerOffset + SIZES.local + u16(header, 26) + u16(header, 28);
  if (u32(header, 0) === SIGNATURES.local && offset + member.storedSize <= file.size) return offset;
  throw damagedZip(path, `"${member.name}" is not where its directory says`);
}

import thrift, { type TProtocol, type TTransport } from 'thrift';

/** A type of the IDL. A struct maps each field's name to its number and type. */
export type ThriftType = 'bool' | 'i16' | 'i32' | 'string' | 'properties' | { list: ThriftType } | { struct: Fields };
export type Fields = Record<string, [number, ThriftType]>;

/** The bytes of fields that are not declared here, kept so that a struct can be sent back whole. */
const UNDECLARED = Symbol('undeclared fields');

type Struct = Record<string, unknown> & { [UNDECLARED]?: Buffer[] };

const { Type, MessageType } = thrift.Thrift;

function codeOf(type: ThriftType): number {
  if (typeof type === 'object') return 'list' in type ? Type.LIST : Type.STRUCT;
  return { bool: Type.BOOL, i16: Type.I16, i32: Type.I32, string: Type.STRING, properties: Type.MAP }[type];
}

function writeStruct(output: TProtocol, fields: Fields, struct: Struct): void {
  for (const [name, [id, type]] of Object.entries(fields)) {
    if (struct[name] === undefined) continue;
    output.writeFieldBegin(name, codeOf(type), id);
    write(output, type, struct[name]);
  }
  for (const bytes of struct[UNDECLARED] ?? []) output.getTransport().write(bytes);
  output.writeFieldStop();
}

function write(output: TProtocol, type: ThriftType, value: unknown): void {
  if (type === 'bool') output.writeBool(value as boolean);
  else if (type === 'i16') output.writeI16(value as number);
  else if (type === 'i32') output.writeI32(value as number);
  else if (type === 'string') output.writeString(value as string);
  else if (type === 'properties') {
    const entries = Object.entries(value as Record<string, string>);
    output.writeMapBegin(Type.STRING, Type.STRING, entries.length);
    for (const text of entries.flat()) output.writeString(text);
  } else if ('list' in type) {
    output.writeListBegin(codeOf(type.list), (value as unknown[]).length);
    for (const item of value as unknown[]) write(output, type.list, item);
  } else writeStruct(output, type.struct, value as Struct);
}

/** One at a time, so that a wrong count runs out of input before it runs out of memory. */
function repeat<T>(count: number, readOne: () => T): T[] {
  const items: T[] = [];
  while (items.length < count) items.push(readOne());
  return items;
}

function readStruct(input: TProtocol, fields: Fields): Struct {
  const source = input.getTransport() as unknown as { inBuf: Buffer; readPos: number };
  const undeclared: Buffer[] = [];
  const struct: Struct = { [UNDECLARED]: undeclared };
  for (;;) {
    const start = source.readPos;
    const { ftype, fid } = input.readFieldBegin();
    if (ftype === Type.STOP) return struct;
    const name = Object.keys(fields).find((key) => fields[key][0] === fid && codeOf(fields[key][1]) === ftype);
    if (name) struct[name] = read(input, fields[name][1]);
    else {
      input.skip(ftype);
      undeclared.push(source.inBuf.subarray(start, source.readPos));
    }
  }
}

function read(input: TProtocol, type: ThriftType): unknown {
  if (type === 'bool') return input.readBool();
  if (type === 'i16') return input.readI16();
  if (type === 'i32') return input.readI32();
  if (type === 'string') return input.readString();
  if (type === 'properties') {
    return Object.fromEntries(repeat(input.readMapBegin().size, () => [input.readString(), input.readString()]));
  }
  if ('list' in type) return repeat(input.readListBegin().size, () => read(input, type.list));
  return readStruct(input, type.struct);
}

export function encodeCall(method: string, fields: Fields, args: object): Buffer {
  const chunks: Buffer[] = [];
  const sink = { write: (bytes: Buffer) => chunks.push(bytes), setCurrSeqId: () => {} };
  const output = new thrift.TBinaryProtocol(sink as unknown as TTransport);
  // The library calls `new Buffer`, which Node would warn our users about.
  const wasQuiet = process.noDeprecation;
  if (!wasQuiet) process.noDeprecation = true;
  try {
    output.writeMessageBegin(method, MessageType.CALL, 0);
    writeStruct(output, fields, args as Struct);
  } finally {
    if (!wasQuiet) process.noDeprecation = false;
  }
  return Buffer.concat(chunks);
}

export type Reply = { result: Record<string, unknown> } | { fault: { message?: string; type?: number } };

const FAULT: Fields = { message: [1, 'string'], type: [2, 'i32'] };

/** Undefined while the reply is incomplete: without frames, only reading it tells. Throws if it is not Thrift. */
export function decodeReply(bytes: Buffer, fields: Fields): Reply | undefined {
  const input = new thrift.TBinaryProtocol(new thrift.TFramedTransport(bytes), true);
  try {
    const isFault = input.readMessageBegin().mtype === MessageType.EXCEPTION;
    return isFault ? { fault: readStruct(input, FAULT) as object } : { result: readStruct(input, fields) };
  } catch (error) {
    if ((error as Error).name === 'InputBufferUnderrunError') return undefined;
    throw error;
  }
}

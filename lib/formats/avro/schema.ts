import { DataError, LimitError } from '../../diagnostics/errors.ts';
import { checkDepth, type Leaf, type NamedShape, type Shape, unreadableType } from '../typed/shape.ts';

/** How a value is stored: an Avro schema with its names resolved. */
export type Wire =
  | { kind: 'null' | 'boolean' | 'int' | 'long' | 'float' | 'double' | 'bytes' }
  | { kind: 'fixed' | 'enum'; size: number }
  | { kind: 'record'; fields: Wire[] }
  | { kind: 'array'; item: Wire }
  | { kind: 'union'; branches: Wire[] };

interface Parsed {
  wire: Wire;
  shape: Shape;
}

interface Declaration {
  type: unknown;
  name: string;
  namespace?: string;
  logicalType?: string;
  scale?: number;
  size: number;
  symbols: string[];
  fields: { name: string; type: unknown }[];
  items: unknown;
  values: unknown;
}

/** Named types let a short schema describe a vast tree. */
const MAX_NODES = 1_000_000;

const PRIMITIVES = new Map<unknown, Parsed>([
  ['null', { wire: { kind: 'null' }, shape: { kind: 'string' } }],
  ['boolean', { wire: { kind: 'boolean' }, shape: { kind: 'bool' } }],
  ['string', { wire: { kind: 'bytes' }, shape: { kind: 'string' } }],
  ...(['int', 'long', 'float', 'double', 'bytes'] as const).map(
    (kind) => [kind, { wire: { kind }, shape: { kind } }] as const,
  ),
]);

function logicalShape({ logicalType = '', scale = 0 }: Declaration, { kind }: Wire): Leaf | undefined {
  const [, unitOf, unit] = /^(?:local-)?(time|timestamp)-(millis|micros|nanos)$/.exec(logicalType) ?? [];
  if (unit && (kind === 'long' || (kind === 'int' && unitOf === 'time'))) {
    return { kind: unitOf as 'time' | 'timestamp', digits: unit === 'millis' ? 3 : unit === 'micros' ? 6 : 9 };
  }
  if (logicalType === 'date' && kind === 'int') return { kind: 'date' };
  if (logicalType === 'decimal' && (kind === 'bytes' || kind === 'fixed'))
    return { kind: 'decimal', scale: Number(scale) };
  return logicalType === 'uuid' && kind === 'fixed' ? { kind: 'uuid' } : undefined;
}

class SchemaParser {
  /** With how many nodes each has; null while it is being parsed. */
  private readonly named = new Map<string, { parsed: Parsed; nodes: number } | null>();
  private nodes = 0;

  parse(json: unknown, namespace: string, column: string, depth: number): Parsed {
    checkDepth(depth / 2);
    this.count(1);
    if (typeof json === 'string') return PRIMITIVES.get(json) ?? this.lookUp(json, namespace, column);
    const inner = (type: unknown, name = column, space = namespace): Parsed => this.parse(type, space, name, depth + 1);
    if (Array.isArray(json)) return unionOf(json.map((branch) => inner(branch)));
    const declared = json as Declaration;
    if (declared.type === 'array') {
      const item = inner(declared.items);
      return { wire: { kind: 'array', item: item.wire }, shape: { kind: 'list', item: item.shape } };
    }
    if (declared.type === 'map') {
      const value = inner(declared.values);
      const entry: Wire = { kind: 'record', fields: [{ kind: 'bytes' }, value.wire] };
      return {
        wire: { kind: 'array', item: entry },
        shape: { kind: 'map', key: { kind: 'string' }, value: value.shape },
      };
    }
    if (!['record', 'error', 'enum', 'fixed'].includes(declared.type as string)) {
      const { wire, shape } = inner(declared.type);
      return { wire, shape: logicalShape(declared, wire) ?? shape };
    }
    const fullName = declared.name.includes('.')
      ? declared.name
      : `${declared.namespace ?? namespace}.${declared.name}`;
    const before = this.nodes;
    this.named.set(fullName, null);
    const parsed = namedType(declared, (type, name) => inner(type, name, fullName.slice(0, fullName.lastIndexOf('.'))));
    this.named.set(fullName, { parsed, nodes: this.nodes - before });
    return parsed;
  }

  private count(nodes: number): void {
    this.nodes += nodes;
    if (this.nodes > MAX_NODES)
      throw new LimitError('limit.columns', `an Avro schema has more than ${MAX_NODES} fields`);
  }

  private lookUp(name: string, namespace: string, column: string): Parsed {
    const key = [name, `${namespace}.${name}`, `.${name}`].find((candidate) => this.named.has(candidate));
    if (key === undefined) throw new Error(`its schema uses the unknown type "${name}"`);
    const known = this.named.get(key);
    if (!known) throw unreadableType(column, 'a record that contains itself');
    this.count(known.nodes);
    return known.parsed;
  }
}

function namedType(declared: Declaration, parseField: (type: unknown, name: string) => Parsed): Parsed {
  if (declared.type === 'enum') {
    return {
      wire: { kind: 'enum', size: declared.symbols.length },
      shape: { kind: 'enum', symbols: declared.symbols.map(String) },
    };
  }
  if (declared.type === 'fixed') {
    const wire: Wire = { kind: 'fixed', size: declared.size | 0 };
    return { wire, shape: logicalShape(declared, wire) ?? { kind: 'bytes' } };
  }
  const fields = declared.fields.map(({ name, type }) => ({ name: String(name), ...parseField(type, name) }));
  return {
    wire: { kind: 'record', fields: fields.map(({ wire }) => wire) },
    shape: { kind: 'record', fields: fields.map(({ name, shape }) => ({ name, shape })) },
  };
}

/** A union of several types besides null is read as Spark reads it: a record with a field for each. */
function unionOf(branches: Parsed[]): Parsed {
  const members = branches.filter(({ wire }) => wire.kind !== 'null');
  const fields = members.map(({ shape }, i) => ({ name: `member${i}`, shape }));
  const shape: Shape = members.length > 1 ? { kind: 'record', fields } : (members[0]?.shape ?? { kind: 'string' });
  return { wire: { kind: 'union', branches: branches.map(({ wire }) => wire) }, shape };
}

/** A file of records has their fields as columns. Any other file has one column, "value". */
export function parseAvroSchema(text: string): { columns: NamedShape[]; wires: Wire[] } {
  const { wire, shape } = new SchemaParser().parse(JSON.parse(text), '', 'value', 0);
  if (wire.kind === 'record' && shape.kind === 'record') return { columns: shape.fields, wires: wire.fields };
  return { columns: [{ name: 'value', shape }], wires: [wire] };
}

/** Every value but a map's key is a union with null. */
export function printAvroSchema(columns: NamedShape[]): string {
  let records = 0;
  const field = ({ name, shape }: NamedShape): object => {
    if (/^[A-Za-z_]\w*$/.test(name)) return { name, type: ['null', typeOf(shape)], default: null };
    throw new DataError('format.unsupported-name', `Avro cannot hold the name "${name}"`, {
      help: 'use only letters, digits and "_": rename it with --schema in zebra convert, or with AS in Pig',
    });
  };
  const typeOf = (shape: Shape): unknown => {
    if (shape.kind === 'record') return { type: 'record', name: `Record${records++}`, fields: shape.fields.map(field) };
    if (shape.kind === 'list') return { type: 'array', items: ['null', typeOf(shape.item)] };
    if (shape.kind === 'map' && shape.key.kind !== 'string') {
      throw new DataError('format.unsupported-type', `Avro cannot hold a map with ${shape.key.kind} keys`, {
        help: 'declare its keys as strings',
      });
    }
    if (shape.kind === 'string' && shape.sized) return { type: 'string', ...shape.sized };
    if (shape.kind === 'date') return { type: 'int', logicalType: 'date' };
    if (shape.kind === 'decimal')
      return { type: 'bytes', logicalType: 'decimal', precision: shape.precision, scale: shape.scale };
    if (shape.kind === 'map') return { type: 'map', values: ['null', typeOf(shape.value)] };
    if (shape.kind === 'timestamp') return { type: 'long', logicalType: 'timestamp-millis' };
    return shape.kind === 'bool' ? 'boolean' : shape.kind;
  };
  return JSON.stringify(typeOf({ kind: 'record', fields: columns }));
}

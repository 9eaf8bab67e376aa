import * as arrow from '@uwdata/flechette';
import { checkDepth, type NamedShape, type Shape, unreadableType } from '../typed/shape.ts';

const { Type } = arrow;

export function shapesOf(fields: arrow.Field[], depth = 0): NamedShape[] {
  return fields.map(({ name, type }) => ({ name, shape: shapeOf(type, name, depth) }));
}

function shapeOf(type: arrow.DataType, name: string, depth: number): Shape {
  checkDepth(depth);
  switch (type.typeId) {
    case Type.Bool:
      return { kind: 'bool' };
    case Type.Int:
      if (type.bitWidth < 32) return { kind: 'int' };
      if (type.bitWidth === 32) return { kind: type.signed ? 'int' : 'uint32' };
      return { kind: type.signed ? 'long' : 'uint64' };
    case Type.Duration:
      return { kind: 'long' };
    case Type.Float:
      return { kind: type.precision === arrow.Precision.DOUBLE ? 'double' : 'float' };
    case Type.Null:
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return { kind: 'string' };
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
    case Type.FixedSizeBinary:
      return { kind: 'bytes' };
    case Type.Decimal:
      return { kind: 'decimal', scale: type.scale };
    case Type.Date:
      return type.unit === arrow.DateUnit.DAY ? { kind: 'date' } : { kind: 'timestamp', digits: 3 };
    case Type.Time:
      return { kind: 'time', digits: 3 * type.unit };
    case Type.Timestamp:
      return { kind: 'timestamp', digits: 3 * type.unit };
    case Type.Struct:
      return { kind: 'record', fields: shapesOf(type.children, depth + 1) };
    case Type.List:
    case Type.LargeList:
    case Type.FixedSizeList:
    case Type.ListView:
    case Type.LargeListView:
      return { kind: 'list', item: shapeOf(type.children[0].type, name, depth + 1) };
    case Type.Map: {
      const fields = shapesOf((type.children[0].type as arrow.StructType).children, depth + 1);
      if (['record', 'list', 'map'].includes(fields[0].shape.kind))
        return { kind: 'list', item: { kind: 'record', fields } };
      return { kind: 'map', key: fields[0].shape, value: fields[1].shape };
    }
    case Type.Dictionary:
      return shapeOf(type.dictionary, name, depth + 1);
    case Type.RunEndEncoded:
      return shapeOf(type.children[1].type, name, depth + 1);
    default:
      throw unreadableType(name, type.typeId === Type.Union ? 'a union' : 'an interval');
  }
}

export const arrowFields = (shapes: NamedShape[]): arrow.Field[] =>
  shapes.map(({ name, shape }) => arrow.field(name, arrowType(shape)));

function arrowType(shape: Shape): arrow.DataType {
  switch (shape.kind) {
    case 'bool':
      return arrow.bool();
    case 'int':
      return arrow.int32();
    case 'long':
      return arrow.int64();
    case 'float':
      return arrow.float32();
    case 'double':
      return arrow.float64();
    case 'string':
      return arrow.utf8();
    case 'timestamp':
      return arrow.timestamp(arrow.TimeUnit.MILLISECOND, 'UTC');
    case 'record':
      return arrow.struct(arrowFields(shape.fields));
    case 'list':
      return arrow.list(arrow.field('item', arrowType(shape.item)));
    case 'map':
      return arrow.map(arrow.utf8(), arrowType(shape.value));
    default:
      return arrow.binary();
  }
}

import {
  BIGDECIMAL,
  BIGINTEGER,
  BOOL,
  BYTES,
  DATETIME,
  type DataType,
  DOUBLE,
  FLOAT,
  INT,
  LONG,
  STRING,
} from '../../schema/types.ts';
import type { DateTime, Long, Value } from '../../vector/value.ts';

/** Takes an argument as it is, with no cast: a value of any type, or of any type of one kind. */
interface AnyType {
  kind: 'any';
  of?: 'record' | 'collection' | 'map';
}

/** What a function takes in one place. `Held` exists only to give `run` its parameter types. */
export type Parameter<Held = Value> = (DataType | AnyType) & { readonly held?: Held };

export type ValuesOf<Parameters extends readonly Parameter[], Missing> = {
  [I in keyof Parameters]: NonNullable<Parameters[I]['held']> | Missing;
};

type Typed<Held> = DataType & { readonly held?: Held };

export const boolean: Typed<boolean> = BOOL;
export const int: Typed<number> = INT;
export const long: Typed<Long> = LONG;
export const float: Typed<number> = FLOAT;
export const double: Typed<number> = DOUBLE;
export const chararray: Typed<string> = STRING;
export const bytearray: Typed<Uint8Array> = BYTES;
export const datetime: Typed<DateTime> = DATETIME;
export const biginteger: Typed<bigint> = BIGINTEGER;
export const bigdecimal: Typed<string> = BIGDECIMAL;

export const anything: Parameter = { kind: 'any' };
export const tuple: Parameter<Value[]> = { kind: 'any', of: 'record' };
export const bag: Parameter<Value[][]> = { kind: 'any', of: 'collection' };
export const map: Parameter<Map<string, Value>> = { kind: 'any', of: 'map' };

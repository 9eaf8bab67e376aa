import fc from 'fast-check';
import { collectionOf, mapOf, recordOf } from '../../lib/schema/types.ts';
import { toLong } from '../../lib/vector/value.ts';

const SIMPLE_VALUES = {
  bool: fc.boolean(),
  int: fc.oneof(fc.integer({ min: -3, max: 3 }), fc.integer()),
  long: fc.oneof(
    { weight: 8, arbitrary: fc.maxSafeInteger() },
    { weight: 8, arbitrary: fc.integer({ min: -3, max: 3 }) },
    { weight: 1, arbitrary: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(toLong) },
  ),
  float: fc.float(),
  double: fc.double(),
  string: fc.oneof(fc.constantFrom('', 'a', 'a\0', 'ab'), fc.string({ unit: 'binary' })),
  bytes: fc.uint8Array({ maxLength: 12 }),
  datetime: fc
    .tuple(fc.integer({ min: -4e12, max: 4e12 }), fc.constantFrom(0, -480, 330))
    .map(([millis, offset]) => ({ millis, offset })),
  biginteger: fc.bigInt(),
  bigdecimal: fc.constantFrom('0', '1.5', '-1.5', '10.25', '1E+3', '-0.001', '1.23E-9', '99999999999999999999.9'),
};

const named = (types) => recordOf(types.map((type, i) => ({ name: `f${i}`, type })));

export const anySimpleType = fc.constantFrom(...Object.keys(SIMPLE_VALUES)).map((kind) => ({ kind }));

export const anyType = fc.letrec((tie) => ({
  record: fc.array(tie('type'), { minLength: 1, maxLength: 3 }).map(named),
  type: fc.oneof(
    { maxDepth: 2 },
    { weight: 5, arbitrary: anySimpleType },
    tie('record'),
    tie('type').map(mapOf),
    tie('record').map((element) => collectionOf(element)),
  ),
})).type;

function presentValue(type) {
  if (type.kind === 'record') return fc.tuple(...type.fields.map((field) => anyValue(field.type)));
  if (type.kind === 'collection') return fc.array(presentValue(type.element), { maxLength: 3 });
  if (type.kind !== 'map') return SIMPLE_VALUES[type.kind];
  const entry = fc.tuple(fc.constantFrom('a', 'b', 'é', ''), anyValue(type.value));
  return fc.array(entry, { maxLength: 3 }).map((entries) => new Map(entries));
}

export const anyValue = (type) => fc.option(presentValue(type), { freq: 6 });

/** A type, and some values of it. */
export const anyColumn = anyType.chain((type) =>
  fc.array(anyValue(type), { maxLength: 30 }).map((values) => ({ type, values })),
);

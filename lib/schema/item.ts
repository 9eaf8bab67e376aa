import type { Span } from '../diagnostics/diagnostic.ts';
import { ScriptError } from '../diagnostics/errors.ts';
import { didYouMean } from '../diagnostics/suggest.ts';
import { checkLength, type Scanner, type Word } from './scanner.ts';
import { printType } from './schema-string.ts';
import type { DataType, Field, Schema } from './types.ts';

/** A column, a record's field or some keys of a map, as storage hints and projections name them. */
export interface Item {
  name: Word;
  keys?: Word[];
  span: Span;
}

export interface Place {
  path: number[];
  type: DataType;
}

function parseDottedName(scanner: Scanner): Word {
  const start = scanner.start;
  let name = scanner.word('a column name');
  while (scanner.at('.') || (name.text.endsWith('.') && scanner.peekWord())) {
    name = checkLength({ text: name.text + scanner.word('a field name').text, span: scanner.spanFrom(start) });
  }
  return name;
}

function parseKeys(scanner: Scanner): Word[] {
  scanner.expect('{', 'the keys in braces, as in "m#{a|b}"');
  const keys = [scanner.word('a map key')];
  while (scanner.take('|')) keys.push(scanner.word('a map key'));
  if (scanner.at(',')) throw scanner.unexpected('"|" or "}"', { label: 'keys are separated by "|"' });
  scanner.expect('}', '"|" or "}"');
  if (scanner.at('#') || scanner.at('.')) {
    throw scanner.unexpected('the next column', { label: "a map's values cannot be taken apart" });
  }
  return keys;
}

export function parseItem(scanner: Scanner): Item {
  const start = scanner.start;
  const name = parseDottedName(scanner);
  const keys = scanner.take('#') ? parseKeys(scanner) : undefined;
  return { name, keys, span: scanner.spanFrom(start) };
}

export function printItem(name: string, keys?: readonly string[]): string {
  return keys ? `${name}#{${keys.join('|')}}` : name;
}

/** Every column and record field under its dotted name. A name that really has a dot wins over a path. */
function placesOf(fields: Field[], prefix: string, parent: number[], places: Map<string, Place>): Map<string, Place> {
  fields.forEach(({ name, type }, position) => {
    const path = [...parent, position];
    const rival = places.get(prefix + name);
    if (!rival || rival.path.length > path.length) places.set(prefix + name, { path, type });
    if (type.kind === 'record' && type.fields) placesOf(type.fields, `${prefix}${name}.`, path, places);
  });
  return places;
}

/** Finds what items name in one schema. */
export class ItemResolver {
  private readonly places: Map<string, Place>;
  private readonly area: string;

  constructor(schema: Schema, area: 'hint' | 'projection') {
    this.places = placesOf(schema, '', [], new Map());
    this.area = area;
  }

  /** Undefined for a name that the schema lacks; an error for one that no such schema could have. */
  resolve({ name, keys }: Item): Place | undefined {
    const place = this.places.get(name.text);
    if (!place) this.checkOwner(name);
    else if (keys && place.type.kind !== 'map') throw this.notAMap(name, place.type, keys);
    return place;
  }

  suggest(name: string): string | undefined {
    const nested = [...this.places.keys()].find(
      (dotted) => dotted.endsWith(`.${name}`) || dotted.endsWith(`::${name}`),
    );
    return didYouMean(name, this.places.keys()) ?? (nested && `did you mean "${nested}"?`);
  }

  private notAMap({ text, span }: Word, type: DataType, [key]: { text: string }[]): ScriptError {
    const label = type.kind === 'record' ? `write "${text}.${key.text}" for a field` : `its type is ${printType(type)}`;
    return new ScriptError(`${this.area}.not-a-map`, `"${text}" is not a map, so it has no keys`, { span, label });
  }

  /** Checks the longest start of an unknown name that does exist. */
  private checkOwner({ text, span }: Word): void {
    const cuts = [...text.matchAll(/[.#]/g)].map(({ index }) => index).reverse();
    const cut = cuts.find((index) => this.places.has(text.slice(0, index)));
    const [owner, rest] = [text.slice(0, cut), text.slice((cut ?? 0) + 1)];
    const type = this.places.get(owner)?.type;
    if (cut === undefined || !type || (type.kind === 'record' && text[cut] === '.')) return;
    if (type.kind === 'map') {
      const label = `write "${owner}#{${rest}}"`;
      throw new ScriptError(`${this.area}.syntax`, 'map keys go in braces', { span, label });
    }
    if (text[cut] === '#') throw this.notAMap({ text: owner, span }, type, [{ text: rest }]);
    const [message, label] =
      type.kind === 'collection'
        ? [`the collection "${owner}" cannot be taken apart`, `name the whole of "${owner}"`]
        : [`"${owner}" is not a record, so it has no fields`, `its type is ${printType(type)}`];
    throw new ScriptError(`${this.area}.not-a-record`, message, { span, label });
  }
}

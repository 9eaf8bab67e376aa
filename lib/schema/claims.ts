import { ScriptError } from '../diagnostics/errors.ts';
import { type Item, ItemResolver } from './item.ts';
import type { GroupColumn } from './layout.ts';
import type { Problems } from './problems.ts';
import type { Word } from './scanner.ts';
import type { Field, Schema } from './types.ts';

const MAP_KEY = /^[A-Za-z_]\w*(?:::[A-Za-z]\w*)*$/;

/** The words that Apache Zebra's hint parser never takes for a name. */
export const isHintWord = (name: string): boolean => /^(?:gz|lzo|pig|avro|as|asc|desc|uid|gid|perm)$/i.test(name);

/** What a hint has said so far about one column or field. */
interface Claim {
  /** The name under which a group took all of it, or all the rest of a map. */
  whole?: string;
  /** The name of a field inside it that a group took. */
  inner?: string;
  keys: Set<string>;
  /** The last group that took any of it. */
  group?: number;
}

export function keyProblem(key: string): string | undefined {
  if (isHintWord(key)) return 'it is a reserved word';
  return MAP_KEY.test(key) ? undefined : 'a key starts with a letter or "_", and goes on with letters, digits and "_"';
}

/** Hands out a schema's columns, fields and map keys to groups, each only once. */
export class Claims {
  private readonly byPath = new Map<string, Claim>();
  private readonly schema: Schema;
  private readonly resolver: ItemResolver;
  private readonly problems: Problems;
  private readonly stored: boolean;

  constructor(schema: Schema, problems: Problems, stored: boolean) {
    this.schema = schema;
    this.resolver = new ItemResolver(schema, 'hint');
    this.problems = problems;
    this.stored = stored;
  }

  /** The columns of the group that names these items. */
  take(items: Item[], group: number): GroupColumn[] {
    const columns: GroupColumn[] = [];
    for (const item of items) {
      if (!this.problems.isFull) this.problems.attempt(() => columns.push(this.takeItem(item, group)));
    }
    return columns;
  }

  /** Whatever no group has taken, in schema order. */
  rest(fields: Field[] = this.schema, prefix = '', parent: number[] = []): GroupColumn[] {
    return fields.flatMap(({ name, type }, position) => {
      const path = [...parent, position];
      const claim = this.byPath.get(path.join());
      if (claim?.whole) return [];
      if (claim?.inner && type.kind === 'record') return this.rest(type.fields ?? [], `${prefix}${name}.`, path);
      return [{ name: prefix + name, type, path }];
    });
  }

  /** Tells the rest of a split map which keys went to other groups. */
  withKeysElsewhere(column: GroupColumn): GroupColumn {
    const keys = this.byPath.get(column.path.join())?.keys;
    return keys?.size && !column.keys ? { ...column, keysElsewhere: [...keys] } : column;
  }

  private claimOn(path: number[]): Claim {
    const claim = this.byPath.get(path.join()) ?? { keys: new Set() };
    this.byPath.set(path.join(), claim);
    return claim;
  }

  private takeItem(item: Item, group: number): GroupColumn {
    const { text: name, span } = item.name;
    const place = this.resolver.resolve(item);
    if (!place) {
      const label = this.resolver.suggest(name);
      throw new ScriptError('hint.unknown-column', `no column named "${name}"`, { span, label });
    }
    const claim = this.claimOn(place.path);
    const owners = place.path.slice(1).map((_, depth) => this.claimOn(place.path.slice(0, depth + 1)));
    this.checkFree(item, claim, group);
    // Apache Zebra wrote such tables, so a stored hint has to pass.
    if (!this.stored) this.checkNoOverlap(item, claim, owners);
    claim.group = group;
    for (const owner of owners) owner.inner ??= name;
    if (item.keys) return { name, ...place, keys: this.takeKeys(name, item.keys, claim) };
    claim.whole = name;
    return { name, ...place };
  }

  private checkFree({ name: { text }, keys, span }: Item, claim: Claim, group: number): void {
    if (claim.whole && !keys) {
      const label = 'a column or field belongs to one group';
      throw new ScriptError('hint.named-twice', `"${text}" is named twice`, { span, label });
    }
    if (claim.group === group) {
      const label = `list its keys together, as in "${text}#{a|b}", or name just "${text}"`;
      throw new ScriptError('hint.map-twice', `this group holds the map "${text}" twice`, { span, label });
    }
  }

  private checkNoOverlap({ name: { text }, span }: Item, claim: Claim, owners: Claim[]): void {
    const owner = owners.find(({ whole }) => whole)?.whole;
    if (!owner && !claim.inner) return;
    const [record, field] = owner ? [owner, text] : [text, claim.inner];
    throw new ScriptError('hint.overlap', `both the record "${record}" and its field "${field}" are named`, {
      span,
      help: `name either "${record}" or its fields; those that no group names go to the default group`,
    });
  }

  private takeKeys(map: string, words: Word[], claim: Claim): string[] {
    const keys = new Set<string>();
    for (const { text, span } of words) {
      const problem = keyProblem(text);
      if (problem) {
        const label = 'leave it with the rest of the map';
        this.problems.add('hint.bad-key', `a hint cannot name the key "${text}": ${problem}`, { span, label });
      } else if (claim.keys.has(text) && !keys.has(text)) {
        const label = 'a key belongs to one group';
        this.problems.add('hint.named-twice', `the key "${text}" of "${map}" is named twice`, { span, label });
      }
      keys.add(text);
      claim.keys.add(text);
    }
    return [...keys];
  }
}

import { distinctText } from '../../table/columnar/distinct-text.ts';
import { releaseScratch } from '../../table/columnar/scratch.ts';
import { repeatsEnough } from '../../table/columnar/text-form.ts';
import type { DictionaryVector, TextVector } from '../../vector/vector.ts';

const MAX_DISTINCT_SHARE = 1 / 8;

/** The values as codes into entries that do not repeat, if they repeat enough for that to pay. The next call overwrites them. */
export function withDictionary(values: TextVector): DictionaryVector | undefined {
  releaseScratch();
  return repeatsEnough([values], MAX_DISTINCT_SHARE) ? distinctText([values]) : undefined;
}

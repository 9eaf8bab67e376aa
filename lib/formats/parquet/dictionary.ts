import { estimateDistinct, sampleRows } from '../../table/columnar/distinct.ts';
import { distinctText } from '../../table/columnar/distinct-text.ts';
import { releaseScratch } from '../../table/columnar/scratch.ts';
import { plainText, take, takeInts } from '../../vector/take.ts';
import { type DictionaryVector, dictionaryVector, type TextVector } from '../../vector/vector.ts';

const MAX_DISTINCT_SHARE = 1 / 8;

/** The values as codes into entries that do not repeat, if they repeat enough for that to pay. */
export function withDictionary(values: TextVector): DictionaryVector | undefined {
  releaseScratch();
  const most = values.length * MAX_DISTINCT_SHARE;
  if (values.kind === 'dictionary' && values.entries.length <= values.length / 2) {
    const { firsts, codes } = distinctText(values.entries);
    return dictionaryVector(take(values.entries, firsts), takeInts(codes, values.codes), null);
  }
  const plain = plainText(values);
  if (estimateDistinct(distinctText(take(plain, sampleRows(plain.length))), plain.length) > most) return undefined;
  const { firsts, codes } = distinctText(plain);
  return dictionaryVector(take(plain, firsts), codes.slice(), null);
}

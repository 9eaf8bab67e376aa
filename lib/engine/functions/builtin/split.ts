import { collectionOf, OPEN_RECORD, STRING } from '../../../schema/types.ts';
import { asVariant } from '../../../vector/concat.ts';
import { openRecords } from '../../../vector/open-records.ts';
import type { TaskContext } from '../../../vector/source.ts';
import { plainText } from '../../../vector/take.ts';
import { encodeText } from '../../../vector/utf8.ts';
import {
  type ListVector,
  type RecordVector,
  recordVector,
  type TextVector,
  type Vector,
} from '../../../vector/vector.ts';
import { type Call, constantArgument, type Kernel, type RowFunction, vectorised } from '../definition.ts';
import { discarding } from '../failure.ts';
import { bagOf, bagWith, chararray, int, OPEN_BAG, tupleOf } from '../parameters.ts';
import { rowKernel } from '../row-kernel.ts';
import { literalPieces } from '../text/literal-pattern.ts';
import { splitAt, tokens } from '../text/pieces.ts';

const DEFAULT_DELIMITERS = ' ",()*';
const TOKENS = collectionOf(bagWith({ token: STRING }).element, 'tuple_of_tokens');

const asBag = (lists: ListVector): ListVector => ({
  ...lists,
  items: recordVector([lists.items], lists.items.length, null),
});

function tokenize(text: string, delimiters: string): string[][] {
  const found = [''];
  for (const char of text) {
    if (delimiters.includes(char)) found.push('');
    else found[found.length - 1] += char;
  }
  return found.filter(Boolean).map((token) => [token]);
}

export const TOKENIZE = vectorised({
  doc: 'A bag of the words between any of the given characters; by default space, `"`, comma, parentheses and `*`.',
  takes: [chararray, chararray],
  optional: 1,
  gives: TOKENS,
  resultName: ([name]) => `bag_of_tokenTuples_from_${name || 'null'}`,
  prepare: (call) => {
    const delimiters = call.args.length > 1 ? constantArgument(call, 1) : DEFAULT_DELIMITERS;
    if (typeof delimiters !== 'string' || /\P{ASCII}/u.test(delimiters)) {
      return rowKernel(tokenize as RowFunction, [STRING, STRING], TOKENS);
    }
    const isDelimiter = new Uint8Array(256);
    for (const byte of encodeText(delimiters)) isDelimiter[byte] = 1;
    return ([text]) => asBag(tokens(plainText(text as TextVector), isDelimiter));
  },
});

/** Gives a bag of one-field tuples. */
async function splitter(call: Call, context: TaskContext): Promise<Kernel> {
  const [separator, limit] = [constantArgument(call, 1), call.args.length > 2 ? constantArgument(call, 2) : 0];
  const [plain, ...more] = (typeof separator === 'string' && literalPieces(separator)) || [];
  if (plain?.length && more.length === 0 && typeof limit === 'number') {
    return ([text]) => asBag(splitAt(plainText(text as TextVector), plain, limit));
  }
  const { tryPattern } = await import('../java/pattern.ts');
  const discard = discarding(call, context, 'the separator is not a regular expression');
  const split = (text: string, source = '\\s', most = 0): string[][] | null => {
    const pattern = tryPattern(source);
    return pattern instanceof Error ? discard(source) : pattern.split(text, most).map((piece) => [piece]);
  };
  return rowKernel(split as RowFunction, [STRING, STRING, int], bagOf(STRING));
}

const mapItems =
  (kernel: Kernel, map: (tuples: RecordVector) => Vector): Kernel =>
  (args, length) => {
    const bags = kernel(args, length) as ListVector;
    return { ...bags, items: map(bags.items as RecordVector) };
  };

export const STRSPLIT = vectorised({
  doc:
    'A tuple of the pieces between the matches of a pattern, by default one white-space character. ' +
    'A positive limit is the most pieces to make; with none, empty pieces at the end are dropped.',
  takes: [chararray, chararray, int],
  optional: 2,
  gives: OPEN_RECORD,
  prepare: async (call, context) =>
    mapItems(await splitter(call, context), ({ fields }) => asVariant(fields[0], STRING)),
});

export const STRSPLITTOBAG = vectorised({
  doc: 'A bag of the pieces that `STRSPLIT` makes.',
  takes: [chararray, chararray, int],
  optional: 2,
  gives: OPEN_BAG,
  prepare: async (call, context) =>
    mapItems(await splitter(call, context), (tuples) => openRecords(tuples, tupleOf(STRING))),
});

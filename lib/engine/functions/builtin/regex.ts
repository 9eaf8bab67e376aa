import { OPEN_RECORD, STRING } from '../../../schema/types.ts';
import { flagOption, scalar } from '../definition.ts';
import { badValue, discarding } from '../failure.ts';
import { compilePattern, tryPattern } from '../java/pattern.ts';
import { bagWith, chararray, int } from '../parameters.ts';

export const REGEX_EXTRACT = scalar({
  doc: 'One group of the first match of a pattern, or null. Group 0 is the whole match.',
  options: "`'true'` to match the whole text",
  takes: [chararray, chararray, int],
  gives: chararray,
  prepare: (call) => {
    const isWhole = flagOption(call, 0, false);
    return (text, source, group) => {
      const pattern = compilePattern(source);
      const match = isWhole ? pattern.matchWhole(text) : pattern.find(text);
      return match && pattern.group(match, group);
    };
  },
});

export const REGEX_EXTRACT_ALL = scalar({
  doc: 'A tuple of the groups of a pattern that matches the whole text, or null.',
  options: "`'false'` to match anywhere in the text",
  takes: [chararray, chararray],
  gives: OPEN_RECORD,
  prepare: (call) => {
    const isWhole = flagOption(call, 0, true);
    return (text, source) => {
      const pattern = compilePattern(source);
      const match = isWhole ? pattern.matchWhole(text) : pattern.find(text);
      if (!match) return null;
      const groups = [];
      for (let group = 1; group <= pattern.groupCount; group++) {
        const value = pattern.group(match, group);
        groups.push(value === null ? null : { type: STRING, value });
      }
      return groups;
    };
  },
});

export const REGEX_SEARCH = scalar({
  doc: 'A bag of group 1 of every match of a pattern, or null if there is no match.',
  takes: [chararray, chararray],
  gives: bagWith({ match: STRING }),
  run: (text, source) => {
    const pattern = compilePattern(source);
    if (pattern.groupCount === 0) throw badValue(`"${source}" has no group`, 'put ( ) around the part to keep');
    const found = [];
    for (let match = pattern.find(text); match; match = pattern.findNext(match)) found.push([pattern.group(match, 1)]);
    return found.length ? found : null;
  },
});

export const REPLACE = scalar({
  doc: 'The text with every match of a pattern replaced. In the replacement, `$1` stands for a group.',
  takes: [chararray, chararray, chararray],
  gives: chararray,
  prepare: (call, context) => {
    const discard = discarding(call, context, 'its pattern or replacement is malformed');
    return (text, source, replacement) => {
      const pattern = tryPattern(source);
      return pattern instanceof Error
        ? discard(source)
        : (pattern.replaceAll(text, replacement) ?? discard(replacement));
    };
  },
});

import { ScriptError } from '../../diagnostics/errors.ts';
import { checkLimit } from '../limits.ts';
import { closingBrace, matchAt } from '../syntax/lexer.ts';
import { type Edit, editText, type ScriptText } from '../syntax/script-text.ts';
import { type Parameters, substitutions } from './substitute.ts';
import { QUOTED_VALUE, type RunCommand, readValue } from './values.ts';

/** Strings, in which nothing else starts; comments; directives; and the heads of macros. */
const LANDMARK =
  /'(?:[^'\\\n]|\\.)*'|`[^`]*`|(?:--|#!).*|\/\*|%(?:declare|default)\b|\bdefine\s+\w+\s*\([^(){};]*\)[^(){};]*\{/gi;
const DECLARED_NAME = /[ \t]+_*[A-Za-z]\w*[ \t]*/y;
const BARE_VALUE = /(?:(?![ \t]--)[^;\r\n])*/y;

/** Carries out a %declare or %default whose keyword ends at `offset`, and gives the offset of its end. */
async function declare(
  script: ScriptText,
  start: number,
  offset: number,
  parameters: Parameters,
  run: RunCommand,
): Promise<number> {
  const keyword = script.text.slice(start, offset);
  const name = matchAt(DECLARED_NAME, script.text, offset) ?? '';
  const from = offset + name.length;
  const value = matchAt(QUOTED_VALUE, script.text, from) ?? matchAt(BARE_VALUE, script.text, from)?.trimEnd();
  if (!name || !value || value.startsWith('=')) {
    throw new ScriptError('pig.bad-parameter', `${keyword} takes a name and a value`, {
      span: script.spanOf(start, from),
      help: `write ${keyword} name 'value'`,
    });
  }
  const to = from + value.length;
  if (/declare/i.test(keyword) || !parameters.has(name.trim()))
    parameters.set(name.trim(), await readValue(script, from, to, parameters, run));
  return to + (matchAt(/[ \t]*;/y, script.text, to) ?? '').length;
}

/** Pastes in the values of parameters, and adds those that the text declares. Comments and macro bodies are left alone. */
export async function preprocess(script: ScriptText, parameters: Parameters, run: RunCommand): Promise<ScriptText> {
  const { text } = script;
  if (!/[$%]/.test(text)) return script;
  const edits: Edit[] = [];
  const landmarks = new RegExp(LANDMARK);
  const lastCommentEnd = text.lastIndexOf('*/');
  let [done, size] = [0, 0];
  const substituteUpTo = (offset: number): void => {
    for (const edit of substitutions(script, done, offset, parameters)) {
      size += edit.text.length;
      checkLimit('pastedText', size, script.spanOf(edit.start, edit.end));
      edits.push(edit);
    }
  };
  for (let found = landmarks.exec(text); found; found = landmarks.exec(text)) {
    const [start, mark, end] = [found.index, found[0], landmarks.lastIndex];
    if (/^['`]/.test(mark) || (mark === '/*' && lastCommentEnd < end)) continue;
    substituteUpTo(start);
    if (mark.startsWith('%')) {
      done = await declare(script, start, end, parameters, run);
      edits.push({ start, end: done, text: '' });
    } else if (mark === '/*') done = text.indexOf('*/', end) + 2;
    else done = /^define/i.test(mark) ? closingBrace(text, end).end : end;
    landmarks.lastIndex = done;
  }
  substituteUpTo(text.length);
  return editText(script, edits);
}

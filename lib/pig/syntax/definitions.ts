import type { Name, StatementBody } from './ast.ts';
import { parseFunctionSpec, parseShellCommand } from './clauses.ts';
import type { Cursor } from './cursor.ts';
import { closingBrace } from './lexer.ts';
import { sliceText } from './script-text.ts';

/** What follows DEFINE: a function, a command or a macro. */
export function parseDefinition(cursor: Cursor): StatementBody {
  const name = cursor.word('a name');
  if (cursor.at('(')) return parseMacro(cursor, name);
  return {
    kind: 'define',
    name,
    meaning: cursor.token.kind === 'shell' ? parseShellCommand(cursor) : parseFunctionSpec(cursor),
  };
}

function parseMacro(cursor: Cursor, name: Name): StatementBody {
  const parseParameter = (): Name => cursor.word('the name of a parameter');
  const parameters = cursor.bracketed('(', ')', parseParameter).map(({ text }) => text);
  const repeated = parameters.find((parameter, i) => parameters.indexOf(parameter) < i);
  if (repeated) cursor.fail({ message: `macro "${name.text}" has two parameters named "${repeated}"` }, name.span);
  cursor.expect('RETURNS');
  const returns = cursor.accept('VOID') ? [] : cursor.list(parseParameter);
  const open = cursor.expect('{');
  const close = closingBrace(cursor.script.text, open.end);
  if (close.kind === 'end')
    cursor.fail(
      { message: `the body of macro "${name.text}" never ends`, label: 'close it with }' },
      cursor.spanOf(open),
    );
  cursor.skipTo(close.end);
  return { kind: 'macro', macro: { name, parameters, returns, body: sliceText(cursor.script, open.end, close.start) } };
}

/** An argument is pasted in as text, and a string loses its quotes. */
export function parseMacroArgument(cursor: Cursor): string {
  const sign = cursor.accept('-') ? '-' : '';
  const { kind, text } = cursor.token;
  if (kind === 'word') return sign + cursor.masked(cursor.take(), 'field');
  if (kind !== 'string' && kind !== 'number' && kind !== 'position') {
    cursor.unexpected('an alias, a number or a string', cursor.token.key === '*' ? "put it in quotes: '*'" : undefined);
  }
  cursor.take();
  return sign + (kind === 'string' ? text.slice(1, -1) : text);
}

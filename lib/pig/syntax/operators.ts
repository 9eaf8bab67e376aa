import type { KeyedInput, Name, Operator, OperatorOf, Term } from './ast.ts';
import { parseLooseString, parseOrderKeys, parseShellLine, parseUsing, skipDistribution } from './clauses.ts';
import type { Cursor } from './cursor.ts';
import { parseArgument, parseCondition, parseExpression } from './expressions.ts';
import { parseForeachBody } from './foreach.ts';
import { parseString } from './literals.ts';
import { parseAsClause } from './types.ts';

type Unplaced<Node> = Node extends unknown ? Omit<Node, 'span'> : never;
type OperatorParser = (cursor: Cursor) => Unplaced<Operator>;

/** Each starts after its keyword. */
const OPERATORS: Record<string, OperatorParser> = {
  LOAD: (cursor) => ({
    kind: 'load',
    location: parseString(cursor, 'a path'),
    using: parseUsing(cursor),
    as: parseAsClause(cursor),
  }),
  FILTER: (cursor) => ({ kind: 'filter', input: parseInput(cursor), condition: parseByCondition(cursor) }),
  FOREACH: (cursor) => ({ kind: 'foreach', input: parseInput(cursor), ...parseForeachBody(cursor) }),
  GROUP: parseGroup,
  COGROUP: parseGroup,
  JOIN: parseJoin,
  CUBE: parseCube,
  ORDER: (cursor) => ({ kind: 'order', input: parseInput(cursor), keys: parseOrderKeys(cursor) }),
  RANK: parseRank,
  DISTINCT: (cursor) => ({ kind: 'distinct', input: parseInput(cursor) }),
  LIMIT: (cursor) => ({ kind: 'limit', input: parseInput(cursor), amount: parseExpression(cursor) }),
  SAMPLE: (cursor) => ({ kind: 'sample', input: parseInput(cursor), amount: parseExpression(cursor) }),
  CROSS: (cursor) => ({ kind: 'cross', inputs: cursor.list(parseInput) }),
  UNION: (cursor) => ({ kind: 'union', onSchema: cursor.accept('ONSCHEMA'), inputs: cursor.list(parseInput) }),
  STREAM: parseStream,
};

export const OPERATOR_WORDS: readonly string[] = Object.keys(OPERATORS);

export function atOperator(cursor: Cursor): boolean {
  const { key } = cursor.token;
  // These two may also be names.
  if (key === 'RANK' || key === 'CUBE') return !['=', ';', ','].includes(cursor.after().key);
  return key === '(' || key === 'MAPREDUCE' || key === 'NATIVE' || OPERATOR_WORDS.includes(key);
}

export function parseOperator(cursor: Cursor): Operator {
  const first = cursor.token;
  if (cursor.accept('(')) {
    const inner = cursor.nested(parseOperator);
    cursor.expect(')');
    return inner;
  }
  if (first.key === 'MAPREDUCE' || first.key === 'NATIVE') {
    cursor.fail({
      message: `${first.key} runs a Java job, which cannot run here`,
      help: 'STREAM the rows through a program instead',
    });
  }
  const keyword =
    OPERATOR_WORDS.find((word) => cursor.accept(word)) ??
    cursor.unexpected('an operator, such as LOAD, FILTER or FOREACH');
  const operator = OPERATORS[keyword](cursor);
  skipDistribution(cursor);
  return { ...operator, span: cursor.spanFrom(first) } as Operator;
}

/** An alias, or an operator in parentheses. */
export function parseInput(cursor: Cursor): Operator {
  const { token } = cursor;
  if (cursor.at('(')) return parseOperator(cursor);
  if (cursor.accept('@')) return { kind: 'alias', name: '@', span: cursor.spanOf(token) };
  if (!cursor.atName()) cursor.unexpected('the alias of a relation');
  return { kind: 'alias', name: cursor.masked(cursor.take(), 'relation'), span: cursor.spanOf(token) };
}

export function parseByCondition(cursor: Cursor): Term {
  cursor.expect('BY');
  return parseCondition(cursor);
}

function parseKeys(cursor: Cursor): Term[] {
  cursor.expect('BY');
  const key = parseArgument(cursor);
  if (key.kind !== 'tuple') return [key];
  return key.items.length ? key.items : cursor.fail({ message: 'BY needs at least one key' }, key.span);
}

/** A second input that has no BY is usually a second key. */
function parseKeyedInput(cursor: Cursor, index: number): Operator {
  const input = index > 0 && cursor.token.kind === 'position' ? undefined : parseInput(cursor);
  if (input && (index === 0 || !(cursor.at(';') || cursor.at(',')))) return input;
  return cursor.fail(
    { message: 'this input has no BY', help: 'several keys go in parentheses: BY (a, b)' },
    input?.span,
  );
}

const parseStrategy = (cursor: Cursor): Name | undefined =>
  cursor.accept('USING') ? parseLooseString(cursor, 'a strategy') : undefined;

function parseGroup(cursor: Cursor): Unplaced<OperatorOf<'group'>> {
  let count = 0;
  const sides = cursor.list((): KeyedInput => {
    const first = cursor.token;
    const input = parseKeyedInput(cursor, count++);
    const keys = cursor.accept('ALL') ? 'all' : cursor.accept('ANY') ? 'any' : parseKeys(cursor);
    const inner = cursor.accept('INNER');
    if (!inner) cursor.accept('OUTER');
    return { input, keys, inner, span: cursor.spanFrom(first) };
  });
  return { kind: 'group', sides, strategy: parseStrategy(cursor) };
}

function parseJoin(cursor: Cursor): Unplaced<OperatorOf<'join'>> {
  let count = 0;
  const parseSide = (): KeyedInput => {
    const first = cursor.token;
    return {
      input: parseKeyedInput(cursor, count++),
      keys: parseKeys(cursor),
      inner: true,
      span: cursor.spanFrom(first),
    };
  };
  const left = parseSide();
  const outer = ['LEFT', 'RIGHT', 'FULL'].find((word) => cursor.accept(word));
  if (outer) cursor.accept('OUTER');
  if (!cursor.accept(','))
    cursor.unexpected('"," and a second input', 'write JOIN a BY x, b BY y; LEFT, RIGHT or FULL goes before the comma');
  const others = cursor.list(parseSide);
  if (outer && others.length > 1) {
    cursor.fail(
      { message: 'an outer join takes two inputs', help: 'join the third input in another statement' },
      others[1].span,
    );
  }
  left.inner = outer !== 'RIGHT' && outer !== 'FULL';
  others[0].inner = outer !== 'LEFT' && outer !== 'FULL';
  return { kind: 'join', sides: [left, ...others], strategy: parseStrategy(cursor) };
}

function parseCube(cursor: Cursor): Unplaced<OperatorOf<'cube'>> {
  const input = parseInput(cursor);
  cursor.expect('BY');
  const clauses = cursor.list(() => {
    const rollup = cursor.accept('ROLLUP');
    if (!rollup && !cursor.accept('CUBE')) cursor.unexpected('CUBE or ROLLUP');
    cursor.expect('(');
    const dimensions = cursor.list(parseArgument);
    cursor.expect(')');
    return { rollup, dimensions };
  });
  return { kind: 'cube', input, clauses };
}

function parseRank(cursor: Cursor): Unplaced<OperatorOf<'rank'>> {
  const input = parseInput(cursor);
  const keys = cursor.at('BY') ? parseOrderKeys(cursor) : [];
  return { kind: 'rank', input, keys, dense: keys.length > 0 && cursor.accept('DENSE') };
}

function parseStream(cursor: Cursor): Unplaced<OperatorOf<'stream'>> {
  const input = parseInput(cursor);
  cursor.expect('THROUGH');
  const command =
    cursor.token.kind === 'shell' ? parseShellLine(cursor) : cursor.name('a command in backquotes, or its name');
  return { kind: 'stream', input, command, as: parseAsClause(cursor) };
}

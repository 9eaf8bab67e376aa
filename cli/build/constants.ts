/*
 * esbuild turns the constants of a lazily loaded module into variables, which its initialiser sets.
 * V8 must then fetch and check one at every use, even in the hottest loop. This makes constants of
 * them again: an arrow function becomes a declaration, and a number is put wherever it is used.
 */
import {
  type ArrowFunctionExpression,
  type Expression,
  type Identifier,
  type ModuleItem,
  parseSync,
  printSync,
  type Statement,
} from '@swc/core';

type Tree = { type?: string; [child: string]: unknown };

/** Where each kind of node holds what it writes to. */
const TARGETS = new Map([
  ['AssignmentExpression', 'left'],
  ['UpdateExpression', 'argument'],
  ['ForInStatement', 'left'],
  ['ForOfStatement', 'left'],
]);

/** esbuild renames whatever would shadow a top-level name, so the name is enough to tell a variable. */
function countWrites(tree: Tree, counts: Map<string, number>, isTarget = false): Map<string, number> {
  if (isTarget && tree.type === 'Identifier') counts.set(`${tree.value}`, (counts.get(`${tree.value}`) ?? 0) + 1);
  for (const key in tree) {
    const child = tree[key];
    if (!child || typeof child !== 'object' || key === 'span') continue;
    const isWritten = key === TARGETS.get(tree.type ?? '') || (isTarget && tree.type !== 'MemberExpression');
    countWrites(child as Tree, counts, isWritten);
  }
  return counts;
}

/** The statements of a module, if `value` is `__esm({ "path"() { ... } })`. */
function initialiserOf(value?: Expression): Statement[] {
  if (value?.type !== 'CallExpression' || (value.callee as Identifier).value !== '__esm') return [];
  const modules = value.arguments[0].expression;
  const method = modules.type === 'ObjectExpression' ? modules.properties[0] : undefined;
  return method?.type === 'MethodProperty' ? (method.body?.stmts ?? []) : [];
}

function declare(identifier: Identifier, arrow: ArrowFunctionExpression): ModuleItem {
  const { span, body } = arrow;
  const returning = {
    type: 'BlockStatement',
    span,
    ctxt: 0,
    stmts: [{ type: 'ReturnStatement', span, argument: body }],
  };
  return {
    ...arrow,
    type: 'FunctionDeclaration',
    identifier,
    declare: false,
    params: arrow.params.map((pat) => ({ type: 'Parameter', span, pat })),
    body: 'stmts' in body ? body : returning,
  } as ModuleItem;
}

/** Gives the code without its numeric constants, and those in the form of esbuild's `define`. */
export function restoreConstants(bundle: string): { code: string; define: Record<string, string> } {
  const program = parseSync(bundle, { syntax: 'ecmascript', target: 'es2022' });
  const writes = countWrites(program as unknown as Tree, new Map());
  const declarations = program.body.filter((item) => item.type === 'VariableDeclaration');
  const define: Record<string, string> = {};
  const restored = new Set<string>();

  function restore(statement: Statement): boolean {
    if (statement.type !== 'ExpressionStatement' || statement.expression.type !== 'AssignmentExpression') return false;
    const { left, right } = statement.expression;
    if (left.type !== 'Identifier' || writes.get(left.value) !== 1) return false;
    if (right.type === 'NumericLiteral') define[left.value] = String(right.value);
    else if (right.type === 'ArrowFunctionExpression') program.body.push(declare(left, right));
    else return false;
    restored.add(left.value);
    return true;
  }

  for (const { init } of declarations.flatMap((item) => item.declarations)) {
    const statements = initialiserOf(init);
    statements.splice(0, statements.length, ...statements.filter((statement) => !restore(statement)));
  }
  for (const item of declarations) {
    item.declarations = item.declarations.filter(({ id }) => !restored.has((id as Identifier).value));
  }
  program.body = program.body.filter((item) => item.type !== 'VariableDeclaration' || item.declarations.length > 0);
  return { code: printSync(program, { jsc: { target: 'es2022' } }).code, define };
}

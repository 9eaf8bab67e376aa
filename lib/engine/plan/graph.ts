import { type Expr, mapStepExprs, rewriteExpr } from './expr.ts';
import { mapPlanExprs, type Plan } from './plan.ts';

type Scalar = Expr & { op: 'scalar' };

/** The same node with each `scalar` replaced, also inside nested steps. */
export function replaceScalars(plan: Plan, replace: (scalar: Scalar) => Expr): Plan {
  const rewrite = (root: Expr): Expr =>
    rewriteExpr(root, (expr) => {
      if (expr.op === 'scalar') return replace(expr);
      return expr.op === 'nested' ? { ...expr, steps: expr.steps.map((step) => mapStepExprs(step, rewrite)) } : expr;
    });
  return mapPlanExprs(plan, rewrite);
}

export function scalarsOf(plan: Plan): Scalar[] {
  const scalars: Scalar[] = [];
  replaceScalars(plan, (scalar) => {
    scalars.push(scalar);
    return scalar;
  });
  return scalars;
}

/** How many times each node's rows are asked for. A relation that gives scalars counts once for them all. */
export function countUses(roots: readonly Plan[]): Map<Plan, number> {
  const [uses, scalarRelations, pending] = [new Map<Plan, number>(), new Set<Plan>(), [...roots]];
  for (let plan = pending.pop(); plan; plan = pending.pop()) {
    uses.set(plan, (uses.get(plan) ?? 0) + 1);
    if (uses.get(plan) !== 1) continue;
    pending.push(...plan.inputs);
    for (const { relation } of scalarsOf(plan)) {
      if (!scalarRelations.has(relation)) pending.push(relation);
      scalarRelations.add(relation);
    }
  }
  return uses;
}

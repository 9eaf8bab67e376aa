import { locate } from '../../diagnostics/errors.ts';
import { typesOf } from '../../schema/types.ts';
import type { Value } from '../../vector/value.ts';
import { literal } from '../plan/expr.ts';
import { countUses, replaceScalars, scalarsOf } from '../plan/graph.ts';
import type { Plan } from '../plan/plan.ts';
import { chunkFeed, type Flow, flowOfFeeds, pinned, unionOf, withStep } from './flow.ts';
import { limitFlow } from './limit.ts';
import type { Runner } from './runner.ts';
import { constantNumber, scalarRow } from './scalars.ts';
import { keysAloneOf, type ScanDemand, scanFlow } from './scan.ts';

/** Each step adds to the depth of the call stack, so longer pipelines are cut. */
const MAX_PIPELINE_STEPS = 200;

/**
 * Walks a plan from the leaves up, adding steps to a flow until an operator needs all its input;
 * then it runs a stage. So each choice of partitions and join sides is made knowing real sizes.
 */
export class Planner {
  private readonly runner: Runner;
  private readonly uses: Map<Plan, number>;
  private readonly shared = new Map<Plan, Flow>();
  private readonly scalarRows = new Map<Plan, Value[] | undefined>();

  constructor(roots: readonly Plan[], runner: Runner) {
    this.runner = runner;
    this.uses = countUses(roots);
  }

  async flowOf(plan: Plan, demand: ScanDemand = {}): Promise<Flow> {
    const known = this.shared.get(plan);
    if (known) return known;
    const isShared = this.uses.get(plan) !== 1;
    try {
      const flow = await this.build(await this.withScalars(plan), isShared ? {} : demand);
      const tooLong = flow.segments.some(({ pipeline }) => pipeline.steps.length > MAX_PIPELINE_STEPS);
      if (!isShared && !tooLong) return flow;
      const chunks = await this.runner.chunksOf(flow, 'read');
      const computed = this.runner.flowOf(isShared ? pinned(chunks) : chunks, flow.types);
      if (isShared) this.shared.set(plan, computed);
      return computed;
    } catch (error) {
      throw locate(error, plan.span);
    }
  }

  private async withScalars(plan: Plan): Promise<Plan> {
    const scalars = scalarsOf(plan);
    for (const scalar of scalars) {
      if (this.scalarRows.has(scalar.relation)) continue;
      this.scalarRows.set(scalar.relation, await scalarRow(scalar, await this.flowOf(scalar.relation), this.runner));
    }
    if (scalars.length === 0) return plan;
    return replaceScalars(plan, ({ relation, column, type }) =>
      literal(this.scalarRows.get(relation)?.[column] ?? null, type),
    );
  }

  private async inputsOf(plan: Plan, demand?: ScanDemand): Promise<Flow[]> {
    const flows: Flow[] = [];
    for (const input of plan.inputs) flows.push(await this.flowOf(input, demand));
    return flows;
  }

  private async build(plan: Plan, demand: ScanDemand): Promise<Flow> {
    if (plan.kind === 'scan') return scanFlow(plan, demand);
    const { runner } = this;
    const { inputs, fields, span } = plan;
    const types = typesOf(fields);
    const flows = await this.inputsOf(plan, demandOn(plan, demand));
    const [input] = flows;
    switch (plan.kind) {
      case 'filter':
        return withStep(input, { kind: 'filter', condition: plan.condition, span });
      case 'project':
        return withStep(input, { kind: 'project', expressions: plan.expressions, span }, types);
      case 'unnest':
        return withStep(input, { kind: 'unnest', column: plan.column, span }, types);
      case 'assert':
        return withStep(input, { kind: 'assert', condition: plan.condition, message: plan.message, span });
      case 'sample':
        return withStep(input, { kind: 'sample', fraction: await constantNumber(plan.fraction) });
      case 'top': {
        const { groupKeys, keys, count } = plan;
        return withStep(input, {
          kind: 'top',
          groupKeys,
          order: { keys },
          count,
          maxBytes: runner.budget.maxPartitionBytes / 2,
          span,
        });
      }
      case 'union':
        return unionOf(flows, types);
      case 'limit':
        return limitFlow(input, await constantNumber(plan.count), runner);
      case 'aggregate':
        return (await import('./group.ts')).aggregateFlow(plan, input, runner);
      case 'cogroup':
        return (await import('./group.ts')).cogroupFlow(plan, flows, runner);
      case 'join': {
        const { mergeJoinFlow } = await import('./merge-join.ts');
        const merged = plan.strategy === 'merge' && (await mergeJoinFlow(plan, flows, runner, this.flowOf.bind(this)));
        return merged || (await import('./join.ts')).joinFlow(plan, flows, runner);
      }
      case 'cross':
        return (await import('./join.ts')).crossFlow(plan, flows, runner);
      case 'sort': {
        const order = { keys: plan.keys, tableOrder: plan.tableOrder };
        const keysAlone = this.shared.has(inputs[0]) ? undefined : await keysAloneOf(inputs[0], order);
        return (await import('./sort.ts')).sortFlow(input, { runner, order, span }, keysAlone);
      }
      case 'rank':
        return (await import('./rank.ts')).rankFlow(plan, input, runner);
      case 'stream': {
        const whole = flowOfFeeds([chunkFeed(await runner.chunksOf(input, 'stream'))], input.types);
        return withStep(
          whole,
          { kind: 'stream', command: plan.command, inputFields: inputs[0].fields, outputFields: fields, span },
          types,
        );
      }
    }
  }
}

/** What a node asks of the scan beneath it. Only row steps pass a demand on. */
function demandOn(plan: Plan, demand: ScanDemand): ScanDemand {
  if (plan.kind === 'aggregate' && plan.collected) return { alignOn: plan.keys.length };
  if (plan.kind === 'cogroup' && plan.collected) return { alignOn: plan.sides[0].keys.length };
  return ['filter', 'project', 'unnest', 'top'].includes(plan.kind) ? demand : {};
}

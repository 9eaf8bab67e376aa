import { type DataType, typesOf } from '../../schema/types.ts';
import { partialTypes } from '../operators/aggregate.ts';
import { column, type Expr } from '../plan/expr.ts';
import type { PlanOf } from '../plan/plan.ts';
import type { Feed } from '../tasks/stage.ts';
import type { Side } from '../tasks/step.ts';
import { chunkFeed, type Flow, flowOfFeeds, withStep } from './flow.ts';
import type { Runner } from './runner.ts';
import { partitionBytes, shuffleByHash } from './shuffle.ts';
import { sortFlow } from './sort.ts';

const leadingColumns = (types: DataType[]): Expr[] => types.map((type, i) => column(i, type));

export async function aggregateFlow(plan: PlanOf<'aggregate'>, input: Flow, runner: Runner): Promise<Flow> {
  const { keys, aggregates, span } = plan;
  const step = { kind: 'aggregate', keys, aggregates, span } as const;
  const types = typesOf(plan.fields);
  if (input.aligned) return inKeyOrder(withStep(input, { ...step, phase: 'whole' }, types), plan, keys, runner);
  const partial = withStep(input, { ...step, phase: 'partial' }, partialTypes(plan));
  const inputs = [{ flow: partial, keys: leadingColumns(typesOf(keys)) }];
  const partitions = await shuffleByHash(inputs, { runner, label: 'group', heldBytes: partitionBytes });
  const shuffled = flowOfFeeds(
    partitions.map(([chunks]) => chunkFeed(chunks)),
    partial.types,
  );
  return inKeyOrder(withStep(shuffled, { ...step, phase: 'final' }, types), plan, keys, runner);
}

export async function cogroupFlow(plan: PlanOf<'cogroup'>, flows: Flow[], runner: Runner): Promise<Flow> {
  const { sides, span } = plan;
  const [{ keys }, types] = [sides[0], typesOf(plan.fields)];
  const inputs = flows.map((flow, i) => {
    const expressions = [...sides[i].keys, sides[i].element];
    return {
      flow: withStep(flow, { kind: 'project', expressions, span }, typesOf(expressions)),
      keys: leadingColumns(typesOf(keys)),
    };
  });
  if (inputs.length === 1 && flows[0].aligned) {
    return inKeyOrder(withStep(inputs[0].flow, { kind: 'cogroup', others: [], span }, types), plan, keys, runner);
  }
  const partitions = await shuffleByHash(inputs, { runner, label: 'group', heldBytes: partitionBytes });
  const others = inputs
    .slice(1)
    .map(({ flow }) => ({ pipeline: { steps: [] }, types: flow.types, slot: runner.newSlot() }) satisfies Side);
  const feeds = partitions.map(
    (partition): Feed => ({
      chunks: partition[0],
      bytes: partitionBytes(partition),
      sides: Object.fromEntries(others.map(({ slot }, i) => [slot, [chunkFeed(partition[i + 1])]])),
    }),
  );
  const grouped = withStep(flowOfFeeds(feeds, inputs[0].flow.types), { kind: 'cogroup', others, span }, types);
  return inKeyOrder(grouped, plan, keys, runner);
}

function inKeyOrder(
  groups: Flow,
  plan: PlanOf<'aggregate' | 'cogroup'>,
  keys: Expr[],
  runner: Runner,
): Promise<Flow> | Flow {
  // A table's order is Pig's for one key, unless it is text, where the empty string comes before null.
  const sortedAlready = groups.aligned && keys.length === 1 && !['string', 'bytes'].includes(keys[0].type.kind);
  const flow = { ...groups, aligned: false };
  if (!plan.ordered || keys.length === 0 || sortedAlready) return flow;
  const order = { keys: leadingColumns(typesOf(keys)).map((expr) => ({ expr, descending: false })) };
  return sortFlow(flow, { runner, order, span: plan.span });
}

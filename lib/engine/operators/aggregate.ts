import { BYTES, type DataType, typesOf } from '../../schema/types.ts';
import { rowRange } from '../../vector/arrays.ts';
import { conform } from '../../vector/conform.ts';
import { slicesOf } from '../../vector/slice.ts';
import { BATCH_ROWS, type Batch, type Vector } from '../../vector/vector.ts';
import type { Accumulator } from '../aggregates/accumulator.ts';
import { type Aggregator, loadAggregator, stateTypes } from '../aggregates/aggregator.ts';
import { compileExpressions } from '../expressions/compile.ts';
import { Groups } from '../keys/key-table.ts';
import type { Aggregate } from '../plan/plan.ts';
import type { StepOf } from '../tasks/step.ts';
import type { Operator, OperatorContext } from './operator.ts';

/** A partial aggregate hands its groups on when their keys reach this size, or they this count. */
const MAX_PARTIAL_KEY_BYTES = 16 * 2 ** 20;
const MAX_PARTIAL_GROUPS = 2 ** 19;

/** After this many rows, a partial aggregate gives up hashing if nearly every row began a new group. */
const TRIAL_ROWS = 100_000;
const HOPELESS_SHARE = 0.8;

/** The columns that the partial phase gives. */
export function partialTypes({ keys, aggregates }: Pick<Aggregate, 'keys' | 'aggregates'>): DataType[] {
  return [...typesOf(keys), ...aggregates.flatMap(({ name, input }) => stateTypes(name, input?.type ?? BYTES))];
}

/** A batch as its key columns and the input of each state. */
type Splitter = (batch: Batch) => { keys: Vector[]; inputs: (Vector | undefined)[] };

async function inputSplitter(
  step: StepOf<'aggregate'>,
  aggregators: Aggregator[],
  context: OperatorContext,
): Promise<Splitter> {
  const { keys, aggregates } = step;
  if (step.phase === 'final')
    return ({ columns }) => ({ keys: columns.slice(0, keys.length), inputs: columns.slice(keys.length) });
  const evaluate = await compileExpressions([...keys, ...aggregates.flatMap(({ input }) => input ?? [])], context);
  return (batch) => {
    const columns = evaluate(batch);
    let next = keys.length;
    const inputs = aggregates.flatMap(({ name, input }, i) => {
      const values = input && (name === 'count' ? columns[next++] : conform(columns[next++], input.type));
      return aggregators[i].states.map(() => values);
    });
    return { keys: columns.slice(0, keys.length), inputs };
  };
}

export async function aggregateOperator(step: StepOf<'aggregate'>, context: OperatorContext): Promise<Operator> {
  const { phase } = step;
  const aggregators = await Promise.all(
    step.aggregates.map(({ name, input }) => loadAggregator(name, input?.type ?? BYTES)),
  );
  const split = await inputSplitter(step, aggregators, context);
  const states = aggregators.flatMap((aggregator) => aggregator.states);
  const startAll = (): Accumulator[] => states.map((state) => (phase === 'final' ? state.startMerge() : state.start()));

  function output(keys: Vector[], accumulators: Accumulator[], length: number): Batch {
    const columns = accumulators.map((accumulator) => accumulator.finish(length));
    const results =
      phase === 'partial' ? columns : aggregators.map(({ states, result }) => result(columns.splice(0, states.length)));
    return { length, columns: [...keys, ...results] };
  }

  /** Each row as a group of its own. */
  function ungrouped(batch: Batch): Batch {
    const [{ keys, inputs }, accumulators, ids] = [split(batch), startAll(), rowRange(0, batch.length)];
    for (const [i, accumulator] of accumulators.entries()) accumulator.add(ids, inputs[i], batch.length);
    return output(keys, accumulators, batch.length);
  }

  return async function* (batches) {
    let [groups, accumulators, rows] = [new Groups(typesOf(step.keys)), startAll(), 0];
    let hopeless = false;
    for await (const batch of batches) {
      if (hopeless) {
        yield ungrouped(batch);
        continue;
      }
      const { keys, inputs } = split(batch);
      const ids = groups.assign({ length: batch.length, columns: keys });
      for (const [i, accumulator] of accumulators.entries()) accumulator.add(ids, inputs[i], groups.size);
      rows += batch.length;
      if (phase !== 'partial') continue;
      hopeless = rows >= TRIAL_ROWS && groups.size > HOPELESS_SHARE * rows;
      if (hopeless || groups.size > MAX_PARTIAL_GROUPS || groups.keyBytes > MAX_PARTIAL_KEY_BYTES) {
        yield output(groups.keys(), accumulators, groups.size);
        [groups, accumulators, rows] = [new Groups(typesOf(step.keys)), startAll(), 0];
      }
    }
    if (groups.size > 0) yield* slicesOf(output(groups.keys(), accumulators, groups.size), 2 * BATCH_ROWS);
  };
}

import type { Operator } from '../syntax/ast.ts';
import type { Lowering, Operand } from './context.ts';
import { lowerCube } from './cube.ts';
import { lowerForeach } from './foreach.ts';
import { lowerGroup } from './group.ts';
import { lowerCross, lowerJoin } from './join.ts';
import { lowerLoad } from './load.ts';
import {
  lowerDistinct,
  lowerFilter,
  lowerLimit,
  lowerOrder,
  lowerRank,
  lowerSample,
  lowerStream,
} from './single-input.ts';
import { lowerUnion } from './union.ts';

export async function lowerOperator(operator: Operator, lowering: Lowering): Promise<Operand> {
  const { environment, lower } = lowering;
  switch (operator.kind) {
    case 'alias':
      return environment.relation(operator.name, operator.span);
    case 'load':
      return lowerLoad(operator, await lowering.openInput(operator));
    case 'filter':
      return lowerFilter(operator, await lower(operator.input), environment);
    case 'foreach':
      return lowerForeach(operator, await lower(operator.input), environment);
    case 'cube':
      return lowerCube(operator, await lower(operator.input), environment);
    case 'order':
      return lowerOrder(operator, await lower(operator.input), environment);
    case 'rank':
      return lowerRank(operator, await lower(operator.input), environment);
    case 'distinct':
      return lowerDistinct(await lower(operator.input), operator.span);
    case 'limit':
      return lowerLimit(operator, await lower(operator.input), environment);
    case 'sample':
      return lowerSample(operator, await lower(operator.input), environment);
    case 'stream':
      return lowerStream(operator, await lower(operator.input), lowering);
    case 'group':
      return lowerGroup(operator, lowering);
    case 'join':
      return lowerJoin(operator, lowering);
    case 'cross':
      return lowerCross(operator, lowering);
    case 'union':
      return lowerUnion(operator, lowering);
  }
}

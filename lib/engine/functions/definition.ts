import type { Span } from '../../diagnostics/diagnostic.ts';
import type { DataType } from '../../schema/types.ts';
import type { TaskContext } from '../../vector/source.ts';
import type { Value } from '../../vector/value.ts';
import type { Vector } from '../../vector/vector.ts';
import type { Expr } from '../plan/expr.ts';
import type { Parameter, ValuesOf } from './parameters.ts';

/** A function of Pig Latin. The checker, the kernels, completion and the manual all come from this. */
export interface FunctionDefinition {
  /** One or two sentences of Markdown. */
  doc: string;
  /** A call takes the one that its arguments fit best. */
  signatures: Signature[];
  /** The arguments that DEFINE may give it, as the manual shows them. */
  options?: string;
  /** Whether two calls with the same arguments may differ. */
  volatile?: boolean;
  /** The name of the result where the script gives none, from the names of the arguments. */
  resultName?: (argumentNames: string[]) => string;
}

/** One use of a function. The arguments have been cast to the types that the signature takes. */
export interface Call {
  name: string;
  /** The arguments that DEFINE gave it. */
  options: string[];
  args: Expr[];
  span?: Span;
}

/** A call whose result type is settled. */
export type TypedCall = Call & { type: DataType };

/** Computes a batch at a time. Each argument and the result have `length` rows. */
export type Kernel = (args: Vector[], length: number) => Vector;

/** Computes a row at a time. */
export type RowFunction = (...values: Value[]) => Value;

interface Shape<Takes extends readonly Parameter[] = readonly Parameter[], Rest extends Parameter = Parameter> {
  takes: Takes;
  /** How many of the last parameters may be left out. */
  optional?: number;
  /** Any number of further arguments. */
  rest?: Rest;
  /** A function here may throw a ScriptError to refuse the call. */
  gives: DataType | ((call: Call) => DataType);
}

export type Signature = Shape &
  (
    | { form: 'scalar'; takesNulls: boolean; prepare: (call: TypedCall, context: TaskContext) => RowFunction }
    | { form: 'vectorised'; prepare: (call: TypedCall, context: TaskContext) => Kernel | Promise<Kernel> }
    | { form: 'shorthand'; expand: (call: TypedCall) => Expr }
  );

type About = Partial<Omit<FunctionDefinition, 'signatures'>>;

function define(entry: About & Shape, signature: object): FunctionDefinition {
  const { doc = '', options, volatile, resultName, takes, optional, rest, gives } = entry;
  const signatures = [{ takes, optional, rest, gives, ...signature } as Signature];
  return { doc, options, volatile, resultName, signatures };
}

/** `run` itself, or `prepare`, which makes it once for each place where the function is called. */
type Body<Run> = { run: Run } | { prepare: (call: TypedCall, context: TaskContext) => Run };

const preparerOf = <Run>(body: Body<Run>): ((call: TypedCall, context: TaskContext) => Run) =>
  'run' in body ? (): Run => body.run : body.prepare;

/** A function of one row's values. It gives null, without running, if any of them is null. */
export function scalar<const Takes extends readonly Parameter[], Rest extends Parameter = never>(
  entry: About & Shape<Takes, Rest> & Body<(...values: ValuesOf<[...Takes, ...Rest[]], never>) => Value>,
): FunctionDefinition {
  return define(entry, { form: 'scalar', takesNulls: false, prepare: preparerOf(entry) });
}

/** A function of one row's values that decides for itself what nulls mean. */
export function scalarOfNulls<const Takes extends readonly Parameter[], Rest extends Parameter = never>(
  entry: About & Shape<Takes, Rest> & Body<(...values: ValuesOf<[...Takes, ...Rest[]], null>) => Value>,
): FunctionDefinition {
  return define(entry, { form: 'scalar', takesNulls: true, prepare: preparerOf(entry) });
}

/** A function of whole vectors, nulls included. Only an argument of type `bytes` may be a variant. */
export function vectorised(
  entry: About &
    Shape &
    ({ run: Kernel } | { prepare: (call: TypedCall, context: TaskContext) => Kernel | Promise<Kernel> }),
): FunctionDefinition {
  return define(entry, { form: 'vectorised', prepare: preparerOf<Kernel | Promise<Kernel>>(entry) });
}

/** A function that stands for an expression, such as an aggregate, so that the optimiser can see into it. */
export function shorthand(entry: About & Shape & { expand: (call: TypedCall) => Expr }): FunctionDefinition {
  return define(entry, { form: 'shorthand', expand: entry.expand });
}

/** One function with the signatures of several. */
export function overloaded(about: About & { doc: string }, forms: FunctionDefinition[]): FunctionDefinition {
  return { ...about, signatures: forms.flatMap((form) => form.signatures) };
}

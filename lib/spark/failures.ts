import { FileError } from '../diagnostics/errors.ts';

const SEE_LOG = "set ZEBRA_SPARK_LOG=1 to see Spark's log";

/** How the shell ends when it cannot find a program, or cannot run it. */
const UNSTARTED = ['126', '127'];

const firstLine = (text: string): string => text.trim().split('\n')[0].slice(0, 600);

/** Spark gave up on a job, for a reason that no task could report. */
export function jobFailure(reason: string): Error {
  const [, node, host, status] = /"([^"\n]*)" on (\S+) ended with status (-?\d+)/.exec(reason) ?? [];
  if (UNSTARTED.includes(status)) {
    return new FileError('spark.no-node', `the executor on ${host} cannot start Node as "${node}"`, {
      help: 'install Node 20.19 or later on every executor, or give its path in spark.zebra.node',
    });
  }
  if (status !== undefined) {
    return new FileError('spark.worker', `Node ended with status ${status} on the executor on ${host}`, {
      help: "its last words are in the executor's stderr log; it must be Node 20.19 or later, and has only spark.executor.memoryOverhead to run in",
    });
  }
  return new FileError('spark.failed', `the Spark job failed: ${firstLine(reason)}`, { help: SEE_LOG });
}

/** spark-submit has ended, though nobody asked it to. */
export function driverFailure(log: string): Error {
  const lines = log.split('\n').filter((line) => /\S/.test(line) && !/^\s|\b(INFO|WARN|WARNING)\b/.test(line));
  const cause = lines.find(
    (line) => /\b(ERROR|Error|zebra:)|Exception\b/.test(line) && !/Error initializing/.test(line),
  );
  const said = (cause ?? lines.at(-1) ?? 'it gave no reason').replace(/^.*?(ERROR \w+|Exception|zebra): /, '');
  return new FileError('spark.stopped', `Spark stopped: ${firstLine(said)}`, {
    help: `check --master and the spark.* settings; ${SEE_LOG}`,
  });
}

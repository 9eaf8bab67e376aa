import { deserialize, serialize } from 'node:v8';
import { decodeText } from '../../vector/utf8.ts';
import { type Frame, KIND } from '../frames.ts';
import { framesFromExecutor, sendToExecutor } from './pipe.ts';
import { mayPass, StageWorker } from './stage-worker.ts';

async function start(worker: StageWorker, { numbers: [isLastAttempt], bytes }: Frame): Promise<void> {
  const { report, error } = await worker.runGroup(decodeText(bytes, 0, bytes.length));
  if (report.failure && !isLastAttempt && mayPass(error)) sendToExecutor(KIND.retry, [], Buffer.from(String(error)));
  else sendToExecutor(KIND.report, [], serialize(report));
}

/** The process that jvm/NodeWorker.java starts. Its argument is a folder that Spark removes with the executor. */
export async function serveExecutor(): Promise<void> {
  let worker: StageWorker | undefined;
  for await (const frame of framesFromExecutor()) {
    if (frame.kind === KIND.stage) {
      worker?.close();
      worker = new StageWorker(deserialize(frame.bytes), process.argv[2]);
    } else if (frame.kind === KIND.tasks) worker?.expect(deserialize(frame.bytes));
    else if (frame.kind === KIND.chunk) worker?.receive(frame.bytes);
    else await start(worker as StageWorker, frame);
  }
  process.exit(0);
}

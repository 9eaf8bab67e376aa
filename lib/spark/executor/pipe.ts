import { readSync, writeSync } from 'node:fs';
import { encodeFrame, type Frame, readFrames } from '../frames.ts';

const [FROM_EXECUTOR, TO_EXECUTOR] = [0, 3];

/** They end when the executor does. The process has nothing else to do, so it waits in the read. */
export function framesFromExecutor(): AsyncGenerator<Frame> {
  return readFrames((buffer) => {
    for (let done = 0, read = 0; done < buffer.length; done += read) {
      read = readSync(FROM_EXECUTOR, buffer, done, buffer.length - done, null);
      if (read === 0) return false;
    }
    return true;
  });
}

export function sendToExecutor(kind: number, numbers: number[], ...parts: Uint8Array[]): void {
  for (const part of encodeFrame(kind, numbers, ...parts))
    for (let done = 0; done < part.length; ) done += writeSync(TO_EXECUTOR, part, done);
}

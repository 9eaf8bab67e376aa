// Calls to another process: from the page to the server, and from the server to a kernel.
import { packError, UsageError, unpackError } from '../diagnostics/errors.ts';
import type { Call, Reply } from './protocol.ts';

// biome-ignore lint/suspicious/noExplicitAny: only `any` matches every list of parameters
type Methods<T> = { [Name in keyof T]: (...args: any[]) => Promise<unknown> };

export class Caller<T extends Methods<T>> {
  private readonly send: (call: Call) => void;
  private readonly waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  private nextId = 0;
  private failure?: Error;

  constructor(send: (call: Call) => void) {
    this.send = send;
  }

  call<Name extends keyof T & string>(name: Name, ...args: Parameters<T[Name]>): Promise<Awaited<ReturnType<T[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.waiting.set(this.nextId, { resolve, reject });
      this.send({ id: this.nextId++, name, args });
    });
  }

  receive({ id, value, error }: Reply): void {
    if (error) this.waiting.get(id)?.reject(unpackError(error));
    else this.waiting.get(id)?.resolve(value as never);
    this.waiting.delete(id);
  }

  /** Fails every call that waits, and every later one. */
  close(failure: Error): void {
    this.failure ??= failure;
    for (const { reject } of this.waiting.values()) reject(this.failure);
    this.waiting.clear();
  }
}

export async function answer<T extends Methods<T>>(methods: T, { id, name, args }: Call): Promise<Reply> {
  try {
    if (!Object.hasOwn(methods, name)) throw new UsageError('notebook.unknown-call', `there is no call "${name}"`);
    return { kind: 'reply', id, value: await methods[name as keyof T](...args) };
  } catch (error) {
    return { kind: 'reply', id, error: packError(error) };
  }
}

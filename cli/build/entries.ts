// The command, the worker and the library are one bundle, so that they share one code cache.
// Each module is evaluated only when it is first imported.

export const command = (): Promise<void> => import('../main.ts').then(({ main }) => main());

export const worker = (): Promise<unknown> => import('../../lib/engine/threads/worker.ts');

export const notebookKernel = (): Promise<void> =>
  import('../../lib/notebook/kernel/main.ts').then(({ serveKernel }) => serveKernel());

export const sparkWorker = (): Promise<void> =>
  import('../../lib/spark/executor/main.ts').then(({ serveExecutor }) => serveExecutor());

export const library = (): unknown => require('../../lib/api/index.ts');

import type { Platform } from './platform.ts';

/** Relative paths start from the page's address, and every file is remote. */
export const platform: Platform = {
  cwd: () => new URL('.', location.href).href,
  localFileSystem: () => undefined,
  environment: () => ({}),
  userName: () => 'anonymous',
  processName: () => 'browser',
  isRunning: () => undefined,
};

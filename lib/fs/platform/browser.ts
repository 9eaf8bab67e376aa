import type { Platform } from './platform.ts';

/** Relative paths start from the page's address, and every file is remote. */
export const platform: Platform = {
  cwd: () => new URL('.', location.href).href,
  localFileSystem: () => undefined,
  environment: () => ({}),
  upload: (url, upload) => fetch(url, upload as RequestInit),
  userName: () => 'anonymous',
  processName: () => 'browser',
  isRunning: () => undefined,
};

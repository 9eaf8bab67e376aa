import { createRequire } from 'node:module';

export type Asset = 'page.js' | 'report.js' | 'style.css' | 'kernel.cjs';

/** Where the build put a file. */
export const assetPath = (name: Asset): string => createRequire(import.meta.url).resolve(`#notebook/${name}`);

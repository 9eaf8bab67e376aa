import { isObject, type Note } from './note.ts';

// Zeppelin's names for these two properties.
export const MODE = 'zeppelin.pig.execType';
export const ROW_LIMIT = 'zeppelin.pig.maxResult';

export const MODES = ['local', 'spark'];
const USUAL_ROW_LIMIT = 1000;
export const MAX_ROW_LIMIT = 100_000;

export type Properties = Record<string, string>;

export function propertiesOf({ config }: Note): Properties {
  const given = config?.pigProperties;
  return Object.fromEntries(Object.entries(isObject(given) ? given : {}).map(([key, value]) => [key, String(value)]));
}

export function rowLimitOf(properties: Properties): number {
  const limit = Number.parseInt(properties[ROW_LIMIT], 10);
  return limit > 0 ? Math.min(limit, MAX_ROW_LIMIT) : USUAL_ROW_LIMIT;
}

/** The row limit is read at each run, and the rest when a session starts. */
export function needsNewSession(before: Properties, after: Properties): boolean {
  const [a, b] = [before, after].map((given) => JSON.stringify({ [MODE]: MODES[0], ...given, [ROW_LIMIT]: undefined }));
  return a !== b;
}

import type { FunctionDefinition } from './definition.ts';

/** A module whose every export is a function, named as its Java class is. */
export interface Family {
  package: string;
  /** Its heading in the manual. */
  title: string;
  load: () => Promise<Record<string, FunctionDefinition>>;
}

export const BUILTIN = 'org.apache.pig.builtin';

const family = (inPackage: string, title: string, load: Family['load']): Family => ({
  package: inPackage,
  title,
  load,
});

/** A search loads the families of one package in this order, so the most used come first. */
export const FAMILIES: readonly Family[] = [
  family(BUILTIN, 'Aggregates', () => import('./builtin/aggregates.ts')),
  family(BUILTIN, 'Sizes', () => import('./builtin/sizes.ts')),
  family(BUILTIN, 'Text', () => import('./builtin/text.ts')),
  family(BUILTIN, 'Splitting text', () => import('./builtin/split.ts')),
  family(BUILTIN, 'Numbers', () => import('./builtin/math.ts')),
  family(BUILTIN, 'Bags', () => import('./builtin/bags.ts')),
  family(BUILTIN, 'Maps', () => import('./builtin/maps.ts')),
  family(BUILTIN, 'Tuples', () => import('./builtin/tuples.ts')),
  family(BUILTIN, 'Regular expressions', () => import('./builtin/regex.ts')),
  family(BUILTIN, 'Dates and times', () => import('./builtin/dates.ts')),
  family(BUILTIN, 'The run', () => import('./builtin/run.ts')),
  family(BUILTIN, 'Statistics', () => import('./builtin/statistics.ts')),
  family(BUILTIN, 'Bloom filters', () => import('./builtin/bloom.ts')),
  family(BUILTIN, 'Java methods', () => import('./builtin/invoke.ts')),
  family('zebra', 'Values with no type', () => import('./builtin/flatten.ts')),
];

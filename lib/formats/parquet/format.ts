import { typedFormat } from '../typed/format.ts';
import { PARQUET } from './read.ts';
import { assemble, encode } from './write.ts';

export const { openSource, openSink, reader, encoder } = typedFormat(PARQUET, { encode, assemble }, (job) => job);

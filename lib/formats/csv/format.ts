import type { Format } from '../format.ts';
import { COMMA, TAB } from '../text/bytes.ts';
import { reader } from './read.ts';
import { openDelimited } from './source.ts';
import { encoder, openDelimitedSink } from './write.ts';

/** TSV is CSV with tabs: it has the same quotes. */
export const delimitedFormat = (name: 'csv' | 'tsv'): Format => ({
  reader,
  encoder,
  openSource: (fs, files, options) => openDelimited(fs, files, options, name === 'csv' ? COMMA : TAB),
  openSink: (destination, schema, options) => openDelimitedSink(destination, schema, options, name),
});

import type { Schema } from '../../schema/types.ts';
import { type Encoding, openEncodedSink } from '../encoded-sink.ts';
import type { Format } from '../format.ts';
import { compressionOf, type TextJob, textEncoder, textExtension } from '../text/text-encoder.ts';
import { type JsonStyle, printObjects } from './print.ts';

export { openSource } from './read.ts';

export interface JsonJob extends TextJob {
  schema: Schema;
  style: JsonStyle;
}

export const encoder = textEncoder<JsonJob>(
  ({ schema, style }, batch) => printObjects(batch, schema, style, ['', '\n']).data,
);

export const linesEncoding = (job: JsonJob, extension: string): Encoding<JsonJob, Uint8Array> => ({
  format: 'jsonl',
  encoder,
  job,
  extension: textExtension(extension, job),
});

export const openSink: Format['openSink'] = (destination, schema, { bytes }) =>
  openEncodedSink(
    destination,
    linesEncoding({ schema, style: { bytes }, compression: compressionOf(destination) }, '.jsonl'),
  );

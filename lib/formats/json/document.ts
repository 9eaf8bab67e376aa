import { encodeText } from '../../vector/utf8.ts';
import { openEncodedSink } from '../encoded-sink.ts';
import type { Encoder, Format } from '../format.ts';
import { compressionOf, compressorOf, textEncoder, textExtension } from '../text/text-encoder.ts';
import type { JsonJob } from './lines.ts';
import { printObjects } from './print.ts';

export { openSource, reader } from './read.ts';

// A piece has commas between its rows but none before the first, since it may be the first in the file.
const { encode } = textEncoder<JsonJob>(({ schema, style }, batch) =>
  printObjects(batch, schema, style, ['', ',\n']).data.subarray(0, -2),
);

/** One array, with a row on each line. */
export const encoder: Encoder<JsonJob> = {
  encode,
  async assemble(job, write) {
    const compress = await compressorOf(job);
    let isEmpty = true;
    return {
      async add(piece) {
        await write(compress(encodeText(isEmpty ? '[\n' : ',\n')));
        isEmpty = false;
        await write(piece);
      },
      finish: () => write(compress(encodeText(isEmpty ? '[]\n' : '\n]\n'))),
    };
  },
};

export const openSink: Format['openSink'] = (destination, schema, { bytes }) => {
  const job = { schema, style: { bytes }, compression: compressionOf(destination) };
  return openEncodedSink(destination, { format: 'json', encoder, job, extension: textExtension('.json', job) });
};

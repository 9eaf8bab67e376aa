import { textFileOf } from '../../formats/text/text-file.ts';
import { textSource } from '../../formats/text/text-source.ts';
import { expandFiles } from '../../fs/glob.ts';
import { checkArgumentCount } from './arguments.ts';
import type { Loader } from './storage.ts';

export const load: Loader = async ({ fs, location, args, schema }) => {
  checkArgumentCount('TextLoader', args, 0, 0);
  const files = (await expandFiles(fs, location)).map(textFileOf);
  return textSource({ reader: 'pig-fields', files, schema, settings: {} });
};

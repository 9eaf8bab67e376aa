/* Takes a schema or a hint in either form. The JSON checker is loaded only if there is JSON. */
import type { Conversion } from './convert.ts';

export async function convertSchema(given: string): Promise<Conversion> {
  return /^\s*[[{]/.test(given) ? (await import('./convert.ts')).schemaFromJson(given) : { text: given, errors: [] };
}

export async function convertHint(given: string): Promise<Conversion> {
  return /^\s*(?:\[\s*)?\{/.test(given)
    ? (await import('./convert.ts')).hintFromJson(given)
    : { text: given, errors: [] };
}

function textOf({ text, errors }: Conversion): string {
  if (errors.length > 0) throw errors[0];
  return text;
}

/** The schema string for one that may be in JSON. */
export const schemaText = async (given: string): Promise<string> => textOf(await convertSchema(given));

/** The storage hint for one that may be in JSON. */
export const hintText = async (given: string): Promise<string> => textOf(await convertHint(given));

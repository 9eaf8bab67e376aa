/** The column that a projection can ask for, to learn which table of a union a row came from. */
export const SOURCE_TABLE = 'source_table';

const NAME = /^[A-Za-z][\w.#]*(?:::[A-Za-z][\w.#]*)*$/;

const TYPE_WORD = /^(?:int|long|float|double|string|bytes|bool|boolean|datetime|record|map|collection)$/i;

export const isSourceTable = (name: string): boolean => name.toLowerCase() === SOURCE_TABLE;

export const isWellFormedName = (name: string): boolean => NAME.test(name);

/** Why a table cannot have a column (or, below the top level, a field) of this name, if it cannot. */
export function nameProblem(name: string, isTopLevel: boolean): string | undefined {
  if (!NAME.test(name)) return 'a name starts with a letter from A to Z, and goes on with letters, digits and "_"';
  if (TYPE_WORD.test(name)) return 'it is the name of a type';
  if (isTopLevel && isSourceTable(name)) return 'it is reserved for the number of the table in a union';
  return undefined;
}

/** A name close to this one that any column can have. */
export function legalName(name: string): string {
  const unaccented = name.normalize('NFKD').replace(/\p{M}/gu, '');
  const plain = unaccented.replace(/\W+/g, '_').replace(/^_+|(?<!_)_+$/g, '');
  const lettered = /^[A-Za-z]/.test(plain) ? plain : `c${plain}`;
  return nameProblem(lettered, true) ? `${lettered}_` : lettered;
}

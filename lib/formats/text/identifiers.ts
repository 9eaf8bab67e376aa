import { legalName, nameProblem } from '../../schema/names.ts';

/** The nearest name that a column can have: `Größe (cm)` becomes `Grosse_cm`. Empty if nothing of it is left. */
export function identifierOf(label: string): string {
  // A dot is legal in a name, but reads as a path in a projection.
  if (!nameProblem(label, true) && !/[.#]/.test(label)) return label;
  const spelt = label.replaceAll('ß', 'ss');
  return /[A-Za-z\d]/.test(spelt.normalize('NFKD')) ? legalName(spelt) : '';
}

/** A distinct identifier for each label. Those that are identifiers already keep their names. */
export function identifiersOf(labels: readonly string[]): string[] {
  const taken = new Set(labels.filter((label) => identifierOf(label) === label));
  const kept = new Set<string>();
  const suffixes = new Map<string, number>();
  return labels.map((label, i) => {
    const base = identifierOf(label) || `column${i + 1}`;
    if (base === label && !kept.has(label)) {
      kept.add(label);
      return label;
    }
    let name = base;
    while (taken.has(name)) {
      suffixes.set(base, (suffixes.get(base) ?? 1) + 1);
      name = `${base}_${suffixes.get(base)}`;
    }
    taken.add(name);
    return name;
  });
}

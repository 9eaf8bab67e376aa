/** The nearest name that a schema string can hold: `Größe (cm)` becomes `Grosse_cm`. Empty if nothing is left. */
export function identifierOf(label: string): string {
  if (/^[A-Za-z]\w*$/.test(label)) return label;
  const plain = label.replaceAll('ß', 'ss').normalize('NFKD').replace(/\p{M}/gu, '');
  const name = plain.split(/[^A-Za-z\d]+/).filter(Boolean).join('_');
  return /^\d/.test(name) ? `c${name}` : name;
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

/** Integers compare exactly. Sums of doubles depend on their order, so they get a tolerance. */
function compareFields(a, b) {
  const isFractional = [a, b].every((field) => field !== '' && Number.isFinite(+field)) && /[.e]/i.test(a + b);
  if (a === b || (isFractional && Math.abs(a - b) <= 1e-9 * Math.abs(a))) return 0;
  return (isFractional ? +a < +b : a < b) ? -1 : 1;
}

const compareRows = (a, b) =>
  a.length - b.length || (a.map((field, i) => compareFields(field, b[i])).find(Boolean) ?? 0);

const rowsOf = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(/[(,)]/))
    .sort(compareRows);

/** Both texts have one row a line, as DUMP prints them, in any order. */
export function checkSameRows(name, ours, theirs) {
  const [left, right] = [rowsOf(ours), rowsOf(theirs)];
  if (left.length === right.length && left.every((row, i) => compareRows(row, right[i]) === 0)) return;
  throw new Error(`${name}: our results differ from the peer's`);
}

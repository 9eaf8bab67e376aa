/** The powers that a double holds exactly. */
export const POWERS_OF_TEN = new Float64Array([
  1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
  1e21, 1e22,
]);

const SPLITTER = 2 ** 27 + 1;

/** What rounding takes from `a * b`, exactly (Dekker's product). */
function productError(a: number, b: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/**
 * Reads digits around a point, as a full double prints them: up to 17 after any leading zeros. It
 * divides in twice a double's precision, and declines if the rounding is too close to call or the
 * double would not keep every digit.
 */
export function readLongDecimal(
  view: DataView,
  first: number,
  point: number,
  end: number,
  values: Float64Array,
  row: number,
): boolean {
  if (end - point - 1 >= POWERS_OF_TEN.length) return false;
  let upper = 0;
  for (let at = first; at < end - 1; at++)
    if (at !== point) upper = upper < 9e14 ? upper * 10 + (view.getUint8(at) - 0x30) : Number.NaN;
  const last = view.getUint8(end - 1) - 0x30;
  const digits = upper * 10 + last;
  const lost = upper * 10 - digits + last + productError(upper, 10);
  const power = POWERS_OF_TEN[end - point - 1];
  const quotient = digits / power;
  const remainder = digits - quotient * power - productError(quotient, power) + lost;
  const value = quotient + (remainder / power) * (1 + 1e-9);
  values[row] = value;
  return (
    value === quotient + (remainder / power) * (1 - 1e-9) && Math.abs(remainder - (value - quotient) * power) < 0.499
  );
}

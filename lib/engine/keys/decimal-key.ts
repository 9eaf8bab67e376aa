import { encodeText } from '../../vector/utf8.ts';

const [NEGATIVE, ZERO, POSITIVE] = [1, 2, 3];

/** Bytes that order decimal texts by value, so that 1.0 and 1.00 get the same. None is a prefix of another. */
export function decimalKey(text: string): Uint8Array {
  const [, sign, whole, fraction = '', exponent = '0'] = /^(-?)(\d*)(?:\.(\d*))?(?:E(.*))?$/i.exec(text) as string[];
  const significant = (whole + fraction).replace(/^0+/, '');
  if (significant === '') return Uint8Array.of(ZERO);
  const digits = encodeText(significant);
  const digitCount = digits.findLastIndex((digit) => digit !== 0x30) + 1;
  const key = new Uint8Array(5 + digitCount + 1);
  new DataView(key.buffer).setUint32(1, significant.length - fraction.length + Number(exponent) + 2 ** 31);
  key.set(digits.subarray(0, digitCount), 5);
  if (sign) for (let i = 1; i < key.length; i++) key[i] = ~key[i];
  key[0] = sign ? NEGATIVE : POSITIVE;
  return key;
}

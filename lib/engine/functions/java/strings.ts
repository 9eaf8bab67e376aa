/** Java writes half a surrogate pair as a question mark. */
export const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, '?');

/** Java's `Character.toUpperCase`, which leaves alone a character such as ß that would become two. */
export function upperChar(char: string): string {
  const upper = char.toUpperCase();
  return upper.length === char.length ? upper : char;
}

export const lowerChar = (char: string): string => char.toLowerCase().slice(0, char.length);

export function equalsIgnoreCase(a: string, b: string): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) {
    if (a[i] !== b[i] && lowerChar(upperChar(a[i])) !== lowerChar(upperChar(b[i]))) return false;
  }
  return true;
}

export function hashCode(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  return hash;
}

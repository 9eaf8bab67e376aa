const USER_INFO = /(?<=[a-z]:\/\/)[^\s/"']{1,2000}(?=@)/gi;
const SECRET_PARAMETER =
  /(?<=[?&][\w.-]{0,40}(?:sig|signature|token|key|secret|pass|password|credential|auth|delegation)=)[^\s&"']+/gi;

/** Masks the passwords and tokens in any URLs. The length stays, so that carets still point at their place. */
export function withoutCredentials(text: string): string {
  if (!text.includes('://')) return text;
  const mask = (secret: string): string => '*'.repeat(secret.length);
  return text.replace(USER_INFO, mask).replace(SECRET_PARAMETER, mask);
}

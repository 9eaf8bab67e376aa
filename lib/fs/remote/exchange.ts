import { platform } from '#platform';
import { Outage, outageOf, type Patience, silence } from './patience.ts';

interface Request {
  method: string;
  headers?: Record<string, string>;
  redirect?: 'manual';
  body?: Uint8Array;
}

export interface Answer {
  status: number;
  headers: Headers;
  /** After any redirects. */
  url: string;
  /** Undefined if it is longer than was allowed. */
  body: Uint8Array | undefined;
}

const BUSY_STATUSES = [408, 429, 502, 503, 504];
/** Room for an error's text, however few bytes were asked for. */
const ERROR_BODY_BYTES = 2 ** 16;
/** Progress of an upload cannot be seen, so it is given the time that a slow link needs. */
const SLOW_UPLOAD_BYTES_PER_MS = 256;

async function readBody(response: Response, limit: number, onProgress: () => void): Promise<Uint8Array | undefined> {
  const reader = response.body?.getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
    length += next.value.length;
    if (length > limit) return reader?.cancel().then(() => undefined);
    chunks.push(next.value);
    onProgress();
  }
  const body = new Uint8Array(length);
  let offset = 0;
  for (const chunk of chunks) {
    body.set(chunk, offset);
    offset += chunk.length;
  }
  return body;
}

/** One HTTP request and its whole answer, or an `Outage`. `maxBytes` sees the status before the body is read. */
export async function exchange(
  url: string,
  { body: content, ...request }: Request,
  patience: Patience,
  maxBytes: (status: number) => number,
): Promise<Answer> {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const wait = (extraMs = 0): void => {
    clearTimeout(timer);
    timer = setTimeout(() => controller.abort(), patience.timeoutMs + extraMs);
  };
  let answer: Answer;
  try {
    wait((content?.length ?? 0) / SLOW_UPLOAD_BYTES_PER_MS);
    const options = { ...request, signal: controller.signal };
    const response = await (content ? platform.upload(url, { ...options, body: content }) : fetch(url, options));
    const { status, headers, ok } = response;
    const body = await readBody(response, ok ? maxBytes(status) : ERROR_BODY_BYTES, wait);
    answer = { status, headers, url: response.url, body };
  } catch (error) {
    throw controller.signal.aborted ? silence(patience) : outageOf(((error as Error).cause ?? error) as Error);
  } finally {
    clearTimeout(timer);
  }
  if (BUSY_STATUSES.includes(answer.status)) throw new Outage(`it answered with HTTP status ${answer.status}`, true);
  return answer;
}

import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Upload } from './platform.ts';

/** HDFS's data nodes say "100 Continue" unasked, which Node's `fetch` takes for a broken answer. */
export async function upload(url: string, { body, ...options }: Upload): Promise<Response> {
  const { request } = url.startsWith('https:') ? await import('node:https') : await import('node:http');
  const sent = request(url, { ...options, agent: false }).end(body);
  // A server that refuses may answer, and hang up, before it has all the content.
  sent.on('error', () => {});
  const [answer]: IncomingMessage[] = await once(sent, 'response');
  const content = Buffer.concat(await answer.toArray());
  return new Response(content.length > 0 ? content : null, { status: answer.statusCode });
}

import { useEffect, useState } from 'preact/hooks';
import { Caller } from '../calls.ts';
import type { Calls, NoteEvent, Reply } from '../protocol.ts';
import { Store } from './store.ts';

export const withToken = (path: string): string => `${path}${location.search}`;

const socket = new WebSocket(withToken(`ws://${location.host}/`));
const opened = new Promise((resolve) => socket.addEventListener('open', resolve));

export const server = new Caller<Calls>((call) => opened.then(() => socket.send(JSON.stringify(call))));
export const isConnected = new Store(true);
export const lastEvent = new Store<NoteEvent | undefined>(undefined);

socket.addEventListener('message', ({ data }) => {
  const message: Reply | NoteEvent = JSON.parse(data);
  if (message.kind === 'reply') server.receive(message);
  else lastEvent.set(message);
});

socket.addEventListener('close', () => {
  server.close(new Error('The notebook has stopped.'));
  isConnected.set(false);
});

/** The latest answer to a question that is asked again whenever `inputs` change. */
export function useAnswer<T>(ask: () => Promise<T>, inputs: unknown[]): { value?: T; error?: Error } {
  const [answer, setAnswer] = useState({});
  useEffect(() => {
    let isLatest = true;
    ask().then(
      (value) => isLatest && setAnswer({ value }),
      (error) => isLatest && setAnswer({ error }),
    );
    return () => {
      isLatest = false;
    };
  }, inputs);
  return answer;
}

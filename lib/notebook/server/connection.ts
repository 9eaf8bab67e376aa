import type { WebSocket } from 'ws';
import { UsageError } from '../../diagnostics/errors.ts';
import { answer } from '../calls.ts';
import type { Calls, NoteEvent, NoteState, Reply } from '../protocol.ts';
import { createTutorial } from '../tutorial/tutorial.ts';
import type { OpenNote } from './open-note.ts';
import type { Workspace } from './workspace.ts';

/** Answers one page's calls, and tells it what happens to the note that it has open. */
export function serveConnection(socket: WebSocket, workspace: Workspace): void {
  const { folder, downloads } = workspace;
  const send = (message: Reply | NoteEvent): void => socket.send(JSON.stringify(message));
  let current: OpenNote | undefined;
  const note = (): OpenNote => {
    if (!current) throw new UsageError('notebook.no-note', 'no note is open');
    return current;
  };
  const leave = (): void => {
    current?.watchers.delete(send);
    if (current) workspace.left(current);
  };
  const calls: Calls = {
    list: () => folder.list(),
    createNote: (name) => folder.createNote(name),
    createTutorial: async () => folder.nameOf(await createTutorial(folder.root)),
    async open(path: string): Promise<NoteState> {
      const opened = await workspace.open(path);
      leave();
      current = opened;
      opened.watchers.add(send);
      return opened.state;
    },
    change: async (change) => note().change(change, send),
    settleConflict: (keep) => note().settleConflict(keep),
    run: (ids) => note().runner.run(ids),
    cancel: (id) => note().runner.cancel(id),
    restart: () => note().runner.close(),
    check: (id) => note().runner.check(id),
    complete: (id, cursor) => note().runner.complete(id, cursor),
    prepareDownload: (id) => downloads.prepare((path) => note().runner.writeCsv(id, path)),
    describeTable: async (path) => workspace.tableKernel().call('describeTable', await folder.locate(path)),
    tableRows: async (path, ...page) => workspace.tableKernel().call('tableRows', await folder.locate(path), ...page),
    reviewHint: async (path, hint) => workspace.tableKernel().call('reviewHint', await folder.locate(path), hint),
  };
  socket.on('message', async (data) => {
    try {
      send(await answer(calls, JSON.parse(String(data))));
    } catch {
      socket.close(1007, 'not a call');
    }
  });
  socket.on('close', leave);
  socket.on('error', () => socket.terminate());
}

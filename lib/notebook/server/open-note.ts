import { unwatchFile, watchFile } from 'node:fs';
import { dirname } from 'node:path';
import { ZebraError } from '../../diagnostics/errors.ts';
import { applyChange, type Change } from '../note/changes.ts';
import { printNote } from '../note/json.ts';
import type { Note } from '../note/note.ts';
import { needsNewSession, propertiesOf } from '../note/settings.ts';
import type { NoteEvent, NoteState, Saving } from '../protocol.ts';
import { NoteFile, writeTextFile } from './note-file.ts';
import { Runner } from './runner.ts';

export type Watcher = (event: NoteEvent) => void;

const SAVE_AFTER_MS = 400;
const WATCH_EVERY_MS = 1000;

/** The one copy of a note that every tab shares. It saves itself, and follows its file. */
export class OpenNote {
  readonly runner: Runner;
  readonly watchers = new Set<Watcher>();
  note: Note;
  private readonly file: NoteFile;
  private saving: Saving = { state: 'saved' };
  private timer?: NodeJS.Timeout;
  /** Reads and writes of the file take turns. */
  private turn: Promise<unknown> = Promise.resolve();

  static async open(path: string): Promise<OpenNote> {
    const file = new NoteFile(path);
    return new OpenNote(file, await file.read());
  }

  private constructor(file: NoteFile, note: Note) {
    this.file = file;
    this.note = note;
    this.runner = new Runner(this, dirname(file.path), (activity) => this.announce({ kind: 'activity', activity }));
    watchFile(file.path, { interval: WATCH_EVERY_MS, persistent: false }, this.followFile);
  }

  get state(): NoteState {
    return { note: this.note, activity: this.runner.activity, saving: this.saving };
  }

  /** The page that made a change has applied it already. */
  change(change: Change, author?: Watcher): void {
    this.note = applyChange(this.note, change);
    this.announce({ kind: 'changed', change }, author);
    if (this.saving.state === 'conflict') return;
    if (this.saving.state === 'saved') this.setSaving({ state: 'unsaved' });
    this.saveSoon();
  }

  settleConflict(keep: 'page' | 'disk'): Promise<void> {
    return this.inTurn(() => (keep === 'page' ? this.save(true) : this.reload()));
  }

  /** Takes in what has changed on disk, unless that would drop changes made here. */
  readonly followFile = (): Promise<void> =>
    this.inTurn(async () => {
      if (!(await this.file.hasChanged()) || this.saving.state !== 'saved') return;
      // A file that is half written, or gone, cannot be taken in. The next save finds that it has changed.
      await this.reload(this.note).catch(() => {});
    });

  /** If the note cannot be saved in its file, it is saved beside it, and this gives the copy's path. */
  async close(): Promise<string | undefined> {
    unwatchFile(this.file.path, this.followFile);
    await this.runner.close();
    clearTimeout(this.timer);
    await this.inTurn(async () => this.saving.state === 'saved' || this.save(false));
    if (this.saving.state === 'saved') return undefined;
    const copy = this.file.path.replace(/(\.\w+)?$/, `.unsaved-${Date.now()}.zpln`);
    await writeTextFile(copy, printNote(this.note), false);
    return copy;
  }

  private saveSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.inTurn(async () => this.saving.state === 'saved' || this.save(false));
    }, SAVE_AFTER_MS);
  }

  private async save(force: boolean): Promise<void> {
    const { note } = this;
    try {
      await this.file.write(note, force);
      this.setSaving({ state: note === this.note ? 'saved' : 'unsaved' });
      if (note !== this.note) this.saveSoon();
    } catch (error) {
      const isConflict = error instanceof ZebraError && error.code === 'note.changed-on-disk';
      this.setSaving(isConflict ? { state: 'conflict' } : { state: 'failed', reason: (error as Error).message });
    }
  }

  /** With `unchanged`, gives way to any change that is made here while the file is read. */
  private async reload(unchanged?: Note): Promise<void> {
    const note = await this.file.read(() => !unchanged || unchanged === this.note);
    if (unchanged && unchanged !== this.note) return;
    if (needsNewSession(propertiesOf(this.note), propertiesOf(note))) this.runner.close();
    this.note = note;
    // What waits was asked for with other text.
    this.runner.dropWaiting();
    this.announce({ kind: 'reloaded', note });
    this.setSaving({ state: 'saved' });
  }

  private inTurn(work: () => Promise<unknown>): Promise<void> {
    const done = this.turn.then(async () => void (await work()));
    this.turn = done.catch(() => {});
    return done;
  }

  private setSaving(saving: Saving): void {
    this.saving = saving;
    this.announce({ kind: 'saving', saving });
  }

  private announce(event: NoteEvent, author?: Watcher): void {
    for (const watcher of this.watchers) if (watcher !== author) watcher(event);
  }
}

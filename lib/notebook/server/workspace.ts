import { Kernel } from '../kernel/kernel.ts';
import { Downloads } from './downloads.ts';
import { Folder } from './folder.ts';
import { OpenNote } from './open-note.ts';

/** A session that no page has shown for this long gives its memory back. */
const IDLE_MS = 30 * 60_000;

/** What all pages share: the folder, its open notes, and the kernel that reads its tables. */
export class Workspace {
  readonly folder: Folder;
  readonly downloads = new Downloads();
  private readonly notes = new Map<string, Promise<OpenNote>>();
  private readonly idleTimers = new Map<OpenNote, NodeJS.Timeout>();
  private viewer?: Kernel;

  constructor(root: string) {
    this.folder = new Folder(root);
  }

  async open(path: string): Promise<OpenNote> {
    const real = await this.folder.locate(path);
    const opening = this.notes.get(real) ?? OpenNote.open(real);
    this.notes.set(real, opening);
    opening.catch(() => this.notes.delete(real));
    const note = await opening;
    await note.followFile();
    return note;
  }

  /** Called when a page leaves a note. */
  left(note: OpenNote): void {
    const closeIfIdle = (): void => {
      if (note.watchers.size === 0 && !note.runner.activity.running) note.runner.close();
    };
    clearTimeout(this.idleTimers.get(note));
    this.idleTimers.set(note, setTimeout(closeIfIdle, IDLE_MS).unref());
  }

  tableKernel(): Kernel {
    if (!this.viewer?.isAlive) this.viewer = new Kernel(this.folder.root);
    return this.viewer;
  }

  /** Saves every note, and gives a line for each that could not be saved in its own file. */
  async close(): Promise<string[]> {
    this.viewer?.stop();
    const closing = Array.from(this.notes, async ([path, note]) => {
      try {
        const copy = await (await note).close();
        return copy ? [`${path} could not be saved, so its changes are in ${copy}`] : [];
      } catch (error) {
        return [`${path} could not be saved: ${(error as Error).message}`];
      }
    });
    const lines = (await Promise.all(closing)).flat();
    await this.downloads.close();
    return lines;
  }
}

import { applyChange, type Change, paragraphOf } from '../../note/changes.ts';
import { formsOf, noteForms, savedForms } from '../../note/forms.ts';
import { headingOf, isRunnable } from '../../note/heading.ts';
import { type FormValue, type Note, newParagraph, type Paragraph, type ParagraphConfig } from '../../note/note.ts';
import type { NoteEvent, NoteState } from '../../protocol.ts';
import { tell, tellFailure } from '../frame.tsx';
import { saveUrl } from '../results/save-file.ts';
import { isConnected, server, withToken } from '../server.ts';
import { Store } from '../store.ts';

/** The page's copy of a note, and all that the user can do to it. A change shows at once, and goes to the server. */
export class LiveNote extends Store<NoteState> {
  private readonly path: string;
  private isResyncing = false;

  constructor(path: string, state: NoteState) {
    super(state);
    this.path = path;
  }

  get note(): Note {
    return this.value.note;
  }

  receive(event: NoteEvent): void {
    if (event.kind === 'activity') this.set({ ...this.value, activity: event.activity });
    else if (event.kind === 'saving') this.set({ ...this.value, saving: event.saving });
    else if (event.kind === 'changed') this.apply(event.change);
    else {
      this.set({ ...this.value, note: event.note });
      tell('The file changed on disk, and has been read again.');
    }
  }

  change(change: Change): void {
    if (isConnected.value && this.apply(change)) server.call('change', change).catch(() => this.resync(change));
  }

  paragraph(id: string): Paragraph {
    return paragraphOf(this.note, id);
  }

  indexOf(id: string): number {
    return this.note.paragraphs.indexOf(this.paragraph(id));
  }

  type(id: string, to: string): void {
    this.change({ kind: 'text', id, from: this.paragraph(id).text, to });
  }

  update(id: string, fields: Partial<Paragraph>): void {
    this.change({ kind: 'paragraph', id, fields });
  }

  configure(id: string, config: ParagraphConfig): void {
    this.update(id, { config: { ...this.paragraph(id).config, ...config } });
  }

  /** Gives the new paragraph's id. */
  insert(index: number, paragraph = newParagraph('%pig\n')): string {
    this.change({ kind: 'insert', index, paragraph });
    return paragraph.id;
  }

  move(id: string, by: number): void {
    const index = this.indexOf(id) + by;
    if (index >= 0 && index < this.note.paragraphs.length) this.change({ kind: 'move', id, index });
  }

  remove(id: string): void {
    const [index, paragraph] = [this.indexOf(id), this.paragraph(id)];
    this.cancel(id);
    this.change({ kind: 'remove', id });
    tell('Paragraph deleted.', () => this.insert(index, paragraph));
  }

  run(paragraphs: Paragraph[]): void {
    const ids = paragraphs.filter(({ text }) => isRunnable(headingOf(text))).map(({ id }) => id);
    server.call('run', ids).catch(tellFailure);
  }

  /** The first `count` paragraphs, but for those that are set to be passed over. */
  runAll(count = this.note.paragraphs.length): void {
    this.run(this.note.paragraphs.slice(0, count).filter(({ config }) => config.enabled !== false));
  }

  cancel(id?: string): void {
    (id === undefined ? server.call('cancel') : server.call('cancel', id)).catch(tellFailure);
  }

  setForm(id: string, name: string, value: FormValue): void {
    const paragraph = this.paragraph(id);
    const { settings, config } = paragraph;
    this.update(id, { settings: { ...settings, params: { ...settings.params, [name]: value } } });
    if (config.runOnSelectionChange !== false) this.run([paragraph]);
  }

  setNoteForm(name: string, value: FormValue): void {
    const { note } = this;
    const described = { ...note.noteForms, ...savedForms(noteForms(note)) };
    this.change({ kind: 'note', fields: { noteParams: { ...note.noteParams, [name]: value }, noteForms: described } });
    const follows = ({ text, config }: Paragraph): boolean =>
      config.runOnSelectionChange !== false &&
      config.enabled !== false &&
      formsOf(text, note).some((form) => form.isNoteWide && form.name === name);
    this.run(note.paragraphs.filter(follows));
  }

  download(id: string, fileName: string): void {
    const save = (ticket: string): void => saveUrl(`${withToken('/download')}&ticket=${ticket}`, fileName);
    server.call('prepareDownload', id).then(save, tellFailure);
  }

  private apply(change: Change): boolean {
    try {
      this.set({ ...this.value, note: applyChange(this.note, change) });
      return true;
    } catch {
      // It crossed with a change from this page, which the server is about to refuse.
      return false;
    }
  }

  /** Two tabs changed one paragraph at the same moment. The other came first, and neither's text is lost. */
  private async resync(refused: Change): Promise<void> {
    if (this.isResyncing || !isConnected.value) return;
    this.isResyncing = true;
    const state = await server.call('open', this.path).finally(() => {
      this.isResyncing = false;
    });
    const index = refused.kind === 'text' ? this.note.paragraphs.findIndex(({ id }) => id === refused.id) : -1;
    const typed = refused.kind === 'text' && (this.note.paragraphs[index]?.text ?? refused.to);
    this.set(state);
    if (typed !== false) this.insert(index + 1, newParagraph(typed));
    tell(
      `That paragraph was changed somewhere else at the same time.${typed === false ? '' : ' Your text is in a new one.'}`,
    );
  }
}

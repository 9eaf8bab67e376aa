import { UsageError } from '../../diagnostics/errors.ts';
import { headingOf } from './heading.ts';
import type { Note, Paragraph } from './note.ts';

/** The server and every open page apply the same changes, and so hold the same note. */
export type Change =
  /** Refused unless the paragraph still holds `from`. */
  | { kind: 'text'; id: string; from: string; to: string }
  | { kind: 'paragraph'; id: string; fields: Partial<Omit<Paragraph, 'id' | 'text'>> }
  | { kind: 'insert'; index: number; paragraph: Paragraph }
  | { kind: 'move'; id: string; index: number }
  | { kind: 'remove'; id: string }
  | { kind: 'note'; fields: Partial<Omit<Note, 'paragraphs'>> };

const changedElsewhere = (): UsageError =>
  new UsageError('note.changed-elsewhere', 'this paragraph was changed somewhere else at the same time');

export function paragraphOf({ paragraphs }: Note, id: string): Paragraph {
  const paragraph = paragraphs.find((other) => other.id === id);
  if (!paragraph) throw changedElsewhere();
  return paragraph;
}

function withText(paragraph: Paragraph, text: string): Paragraph {
  const { interpreter, end } = headingOf(text);
  if (interpreter !== 'markdown') return { ...paragraph, text };
  // Zeppelin shows the saved result, not the text, and would go on showing the old words.
  return { ...paragraph, text, results: { code: 'SUCCESS', msg: [{ type: 'TEXT', data: text.slice(end).trim() }] } };
}

function changedParagraphs(note: Note, change: Exclude<Change, { kind: 'note' }>): Paragraph[] {
  if (change.kind === 'insert') {
    if (note.paragraphs.some(({ id }) => id === change.paragraph.id)) throw changedElsewhere();
    return note.paragraphs.toSpliced(change.index, 0, change.paragraph);
  }
  const paragraph = paragraphOf(note, change.id);
  const at = note.paragraphs.indexOf(paragraph);
  switch (change.kind) {
    case 'text':
      if (paragraph.text !== change.from) throw changedElsewhere();
      return note.paragraphs.with(at, withText(paragraph, change.to));
    case 'paragraph':
      return note.paragraphs.with(at, { ...paragraph, ...change.fields });
    case 'move':
      return note.paragraphs.toSpliced(at, 1).toSpliced(change.index, 0, paragraph);
    case 'remove':
      return note.paragraphs.toSpliced(at, 1);
  }
}

/** Gives a new note, which shares every paragraph that stays the same. */
export function applyChange(note: Note, change: Change): Note {
  return change.kind === 'note'
    ? { ...note, ...change.fields }
    : { ...note, paragraphs: changedParagraphs(note, change) };
}

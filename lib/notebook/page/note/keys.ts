// What the keyboard does in a note.
import { headingOf } from '../../note/heading.ts';
import type { LiveNote } from './live-note.ts';

type Action = (live: LiveNote, id: string) => void;

/** After the page has been redrawn. */
export function focusParagraph(id: string | undefined, inEditor = false): void {
  requestAnimationFrame(() => {
    const section = document.getElementById(`p-${id}`);
    ((inEditor && section?.querySelector<HTMLElement>('.cm-content')) || section)?.focus();
  });
}

const neighbour = (live: LiveNote, id: string, by: number): string | undefined =>
  live.note.paragraphs[live.indexOf(id) + by]?.id;

export const insertBeside = (live: LiveNote, id: string, by: 0 | 1): void =>
  focusParagraph(live.insert(live.indexOf(id) + by), true);

export function editParagraph(live: LiveNote, id: string): void {
  if (live.paragraph(id).config.editorHide) live.configure(id, { editorHide: false });
  focusParagraph(id, true);
}

/** Running Markdown puts its editor away. */
export function runParagraph(live: LiveNote, id: string): void {
  const paragraph = live.paragraph(id);
  if (headingOf(paragraph.text).interpreter === 'markdown') {
    live.configure(id, { editorHide: true });
    focusParagraph(id);
  } else live.run([paragraph]);
}

export function moveParagraph(live: LiveNote, id: string, by: number): void {
  live.move(id, by);
  focusParagraph(id);
}

export function removeParagraph(live: LiveNote, id: string): void {
  focusParagraph(neighbour(live, id, 1) ?? neighbour(live, id, -1));
  live.remove(id);
}

function runAndGoOn(live: LiveNote, id: string): void {
  runParagraph(live, id);
  focusParagraph(neighbour(live, id, 1) ?? live.insert(live.indexOf(id) + 1), true);
}

/** The keys, what they do, and how. */
type Shortcut = [string, string, Action];

export const ANYWHERE: Shortcut[] = [
  ['Shift+Enter', 'Run the paragraph', runParagraph],
  ['Ctrl+Enter', 'Run it, and go to the next', runAndGoOn],
  ['Escape', 'Leave the editor, and select the paragraph', (_, id) => focusParagraph(id)],
];

export const WHEN_SELECTED: Shortcut[] = [
  ['Enter', 'Edit', editParagraph],
  ['Up', 'Select the one before', (live, id) => focusParagraph(neighbour(live, id, -1))],
  ['Down', 'Select the one after', (live, id) => focusParagraph(neighbour(live, id, 1))],
  ['Shift+Up', 'Move up', (live, id) => moveParagraph(live, id, -1)],
  ['Shift+Down', 'Move down', (live, id) => moveParagraph(live, id, 1)],
  ['A', 'Add a paragraph above', (live, id) => insertBeside(live, id, 0)],
  ['B', 'Add a paragraph below', (live, id) => insertBeside(live, id, 1)],
  ['C', 'Cancel', (live, id) => live.cancel(id)],
  ['Delete', 'Delete', removeParagraph],
];

function nameOf({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): string {
  const held = `${ctrlKey || metaKey ? 'Ctrl+' : ''}${altKey ? 'Alt+' : ''}${shiftKey ? 'Shift+' : ''}`;
  return held + (key.length === 1 ? key.toUpperCase() : key.replace('Arrow', ''));
}

export function onParagraphKey(event: KeyboardEvent, live: LiveNote, id: string): void {
  const name = nameOf(event);
  // The editor has used it to close its list of completions.
  if (name === 'Escape' && event.defaultPrevented) return;
  const shortcuts = event.target === event.currentTarget ? [...ANYWHERE, ...WHEN_SELECTED] : ANYWHERE;
  const action = shortcuts.find(([keys]) => keys === name)?.[2];
  if (!action) return;
  event.preventDefault();
  // A form hands over its value only when it is left.
  if (event.target instanceof HTMLInputElement) (event.currentTarget as HTMLElement).focus();
  action(live, id);
}

// What the page and the server say to each other, as JSON over one WebSocket.
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { PackedError } from '../diagnostics/errors.ts';
import type { Progress } from '../engine/run-options.ts';
import type { Completions } from '../pig/completion.ts';
import type { Change } from './note/changes.ts';
import type { Note } from './note/note.ts';
import type { ResultTable } from './note/result-table.ts';

/** Paths are relative to the served folder. */
export interface Listing {
  folder: string;
  notes: { path: string; modified: number }[];
  tables: string[];
  /** False if the folder was too large to search whole. */
  isComplete: boolean;
}

/** Something to underline. */
export type Problem = Pick<Diagnostic, 'severity' | 'message'> & { from: number; to: number };

export interface Activity {
  running?: { id: string; progress?: Progress };
  waiting: string[];
}

export type Saving = { state: 'saved' | 'unsaved' | 'conflict' } | { state: 'failed'; reason: string };

export interface NoteState {
  note: Note;
  activity: Activity;
  saving: Saving;
}

export interface GroupView {
  name: string;
  columns: string[];
  /** Such as the codec and the serializer. */
  traits: string[];
  /** Known for the groups that a table has, and not for those that a hint would make. */
  size?: { stored: number; raw: number };
}

export interface TableView {
  rows: number;
  parts: number;
  sortColumns: string[];
  hint: string;
  columns: { name: string; type: string }[];
  groups: GroupView[];
}

export interface HintView {
  problems: Problem[];
  /** Absent if the hint has errors. */
  groups?: GroupView[];
}

export interface TableCalls {
  describeTable(path: string): Promise<TableView>;
  tableRows(path: string, offset: number, count: number): Promise<ResultTable>;
  reviewHint(path: string, hint: string): Promise<HintView>;
}

/** Those from `change` on concern the note that was opened last. */
export interface Calls extends TableCalls {
  list(): Promise<Listing>;
  /** These two give the note's path. */
  createNote(name: string): Promise<string>;
  createTutorial(): Promise<string>;
  open(path: string): Promise<NoteState>;
  change(change: Change): Promise<void>;
  settleConflict(keep: 'page' | 'disk'): Promise<void>;
  run(ids: string[]): Promise<void>;
  /** One paragraph, or all. */
  cancel(id?: string): Promise<void>;
  restart(): Promise<void>;
  check(id: string): Promise<Problem[]>;
  complete(id: string, cursor: number): Promise<Completions>;
  /** Computes every row of a result, and gives the ticket with which `/download` serves them once. */
  prepareDownload(id: string): Promise<string>;
}

export type NoteEvent =
  | { kind: 'changed'; change: Change }
  | { kind: 'reloaded'; note: Note }
  | { kind: 'activity'; activity: Activity }
  | { kind: 'saving'; saving: Saving };

export interface Call {
  id: number;
  name: string;
  args: unknown[];
}

export type Reply = { kind: 'reply'; id: number; value?: unknown; error?: PackedError };

// Completion and checking for a paragraph, from its note's session.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import { type Diagnostic, linter } from '@codemirror/lint';
import { type Extension, StateField } from '@codemirror/state';
import { type EditorView, keymap } from '@codemirror/view';
import { HEADINGS, headingOf, isPig } from '../../note/heading.ts';
import { server } from '../server.ts';
import { underlines } from './editor.tsx';

const CHECK_AFTER_MS = 400;

const BOOSTS = { field: 4, alias: 3, function: 1, keyword: 2, command: 0 };

/** Checking reads the schemas of whatever a paragraph loads, so merely opening a note must not start it. */
const wasTypedIn = StateField.define<boolean>({
  create: () => false,
  update: (was, transaction) => was || transaction.isUserEvent('input') || transaction.isUserEvent('delete'),
});

async function completions(id: string, context: CompletionContext): Promise<CompletionResult | null> {
  const text = context.state.doc.toString();
  if (/^%[\w.]*$/.test(text.slice(0, context.pos)))
    return {
      from: 0,
      options: HEADINGS.map((label) => ({ label, apply: text.includes('\n') ? label : `${label}\n` })),
    };
  if (!isPig(headingOf(text)) || !(context.explicit || context.matchBefore(/\b[A-Za-z_]\w*\.?/))) return null;
  const { from, items } = await server.call('complete', id, context.pos);
  // With a whole word typed, Enter must make a new line.
  if (!context.explicit && items.some(({ label }) => label === text.slice(from, context.pos))) return null;
  return {
    from,
    options: items.map(({ label, kind, detail }) => ({ label, detail: detail ?? kind, boost: BOOSTS[kind] })),
  };
}

async function problems(id: string, { state }: EditorView): Promise<Diagnostic[]> {
  if (!state.field(wasTypedIn) || !isPig(headingOf(state.doc.toString()))) return [];
  return underlines(await server.call('check', id), state);
}

export function assistance(id: string): Extension {
  return [
    wasTypedIn,
    autocompletion({ override: [(context) => completions(id, context).catch(() => null)], icons: false }),
    linter((view) => problems(id, view).catch(() => []), { delay: CHECK_AFTER_MS }),
    keymap.of([
      { key: 'Tab', run: acceptCompletion },
      // These reach the paragraph, which runs, and must not add a line on the way.
      { key: 'Shift-Enter', run: () => true },
      { key: 'Mod-Enter', run: () => true },
    ]),
  ];
}

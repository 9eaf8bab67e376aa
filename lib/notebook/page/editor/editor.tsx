import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { bracketMatching } from '@codemirror/language';
import type { Diagnostic } from '@codemirror/lint';
import { Annotation, Compartment, EditorState, type Extension, Transaction } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Problem } from '../../protocol.ts';
import { isConnected } from '../server.ts';

interface EditorProps {
  text: string;
  label: string;
  /** Asked again after each change. */
  languageOf?(text: string): Extension;
  /** Read once. */
  extensions: Extension;
  onChange(text: string): void;
}

const fromOutside = Annotation.define<boolean>();

export function underlines(problems: Problem[], { doc }: EditorState): Diagnostic[] {
  return problems.map((problem) => ({
    ...problem,
    from: Math.min(problem.from, doc.length),
    to: Math.min(problem.to, doc.length),
  }));
}

function createView(parent: HTMLElement, props: { current: EditorProps }): EditorView {
  const { text, label, languageOf = (): Extension => [], extensions } = props.current;
  const language = new Compartment();
  return new EditorView({
    parent,
    doc: text,
    selection: { anchor: text.replaceAll('\r\n', '\n').length },
    extensions: [
      extensions,
      history(),
      bracketMatching(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      EditorView.lineWrapping,
      EditorView.cursorScrollMargin.of({ x: 5, y: 100 }),
      EditorView.contentAttributes.of({ 'aria-label': label }),
      language.of(languageOf(text)),
      EditorState.changeFilter.of(() => isConnected.value),
      EditorState.transactionExtender.of(({ docChanged, newDoc, startState }) => {
        const wanted = docChanged && languageOf(newDoc.toString());
        return wanted && wanted !== language.get(startState) ? { effects: language.reconfigure(wanted) } : null;
      }),
      EditorView.updateListener.of(({ docChanged, state, transactions }) => {
        if (docChanged && !transactions.some((one) => one.annotation(fromOutside)))
          props.current.onChange(state.doc.toString());
      }),
    ],
  });
}

export function Editor(given: EditorProps): VNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView | undefined>(undefined);
  const props = useRef(given);
  props.current = given;
  useLayoutEffect(() => {
    view.current = createView(parent.current as HTMLElement, props);
    return () => view.current?.destroy();
  }, []);
  useLayoutEffect(() => {
    const doc = view.current?.state.doc;
    if (!doc || doc.toString() === given.text) return;
    view.current?.dispatch({
      changes: { from: 0, to: doc.length, insert: given.text },
      annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
    });
  }, [given.text]);
  return <div class="editor" ref={parent} />;
}

import { setDiagnostics } from '@codemirror/lint';
import { EditorView, placeholder } from '@codemirror/view';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { GroupView } from '../../protocol.ts';
import { Failure } from '../controls.tsx';
import { Editor, underlines } from '../editor/editor.tsx';
import { server, useAnswer } from '../server.ts';
import { GroupCards } from './groups.tsx';

export function HintEditor({ path, stored }: { path: string; stored: string }): VNode {
  const [hint, setHint] = useState(stored);
  const { value: review, error } = useAnswer(() => server.call('reviewHint', path, hint), [hint]);
  const frame = useRef<HTMLElement>(null);
  // While the hint has errors, the last good layout stays, dimmed.
  const groups = useRef<GroupView[]>([]);
  groups.current = review?.groups ?? groups.current;
  useEffect(() => {
    const view = EditorView.findFromDOM(frame.current as HTMLElement);
    view?.dispatch(setDiagnostics(view.state, underlines(review?.problems ?? [], view.state)));
  }, [review]);
  return (
    <section class="card" aria-label="Storage hint" ref={frame}>
      <h2>Try a storage hint</h2>
      <p class="quiet">
        The table is not changed. To apply a hint, use <code>zebra convert --hint</code>.
      </p>
      <Editor
        text={hint}
        label="Storage hint"
        extensions={placeholder('[a, b] COMPRESS BY lz4; [c]')}
        onChange={setHint}
      />
      {error && <Failure error={error} />}
      {review?.problems.map(({ severity, message }, i) => (
        <p key={i} class={`text ${severity}`}>
          {message}
        </p>
      ))}
      <div class={review?.groups ? undefined : 'stale'}>
        <GroupCards groups={groups.current} />
      </div>
    </section>
  );
}

import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { formsOf, noteForms } from '../../note/forms.ts';
import { headingOf } from '../../note/heading.ts';
import type { Paragraph } from '../../note/note.ts';
import type { Saving } from '../../protocol.ts';
import { Button, Failure, Field, Menu } from '../controls.tsx';
import { Frame, tellFailure } from '../frame.tsx';
import { lastEvent, server, useAnswer } from '../server.ts';
import { useStore } from '../store.ts';
import { Forms } from './forms.tsx';
import { focusParagraph } from './keys.ts';
import { KeysDialog } from './keys-dialog.tsx';
import { LiveNote } from './live-note.ts';
import { ParagraphView } from './paragraph-view.tsx';
import { restartSession, SettingsDialog } from './settings-dialog.tsx';

const SAVING_WORDS = { saved: 'Saved', unsaved: 'Saving…', conflict: 'Not saved', failed: 'Not saved' };

function SavingBanner({ saving }: { saving: Saving }): VNode | null {
  const settle = (keep: 'page' | 'disk'): unknown => server.call('settleConflict', keep).catch(tellFailure);
  if (saving.state === 'saved' || saving.state === 'unsaved') return null;
  return (
    <div class="banner row" role="alert">
      {saving.state === 'failed' ? (
        <span class="grow">The note cannot be saved: {saving.reason}. The next change tries again.</span>
      ) : (
        <>
          <span class="grow">The file has changed on disk, so your changes here are not saved.</span>
          <Button label="Use the file" onClick={() => settle('disk')} />
          <Button label="Overwrite the file" onClick={() => settle('page')} />
        </>
      )}
    </div>
  );
}

function Bar({ live }: { live: LiveNote }): VNode {
  const { note, activity, saving } = live.value;
  const [Shown, show] = useState<typeof SettingsDialog>();
  const clearResults = (): void => {
    for (const { id } of note.paragraphs) live.update(id, { results: null, status: 'READY' });
  };
  return (
    <>
      <Field
        class="title grow"
        label="Name of the note"
        value={note.name}
        onCommit={(name) => live.change({ kind: 'note', fields: { name } })}
      />
      <span class="quiet saving">{SAVING_WORDS[saving.state]}</span>
      {activity.running && <Button label="Cancel all" icon="stop" look="plain" onClick={() => live.cancel()} />}
      <Button label="Run all" icon="run" look="primary" onClick={() => live.runAll()} />
      <Button label="Settings" icon="options" onClick={() => show(() => SettingsDialog)} />
      <Button label="Keyboard" icon="keys" onClick={() => show(() => KeysDialog)} />
      <Menu label="More for the note">
        <Button label="Restart the session" onClick={restartSession} />
        <Button label="Clear all results" onClick={clearResults} />
      </Menu>
      {Shown && <Shown live={live} onClose={() => show(undefined)} />}
    </>
  );
}

/** Typing in one paragraph does not redraw the others. */
function Slot({ live, paragraph }: { live: LiveNote; paragraph: Paragraph }): VNode {
  const { note, activity } = live.value;
  const running = activity.running?.id === paragraph.id ? activity.running : undefined;
  const state = running ? 'running' : activity.waiting.includes(paragraph.id) ? 'waiting' : 'idle';
  // Other paragraphs decide which of its forms are Pig's parameters, and note-wide values show in Markdown.
  const forms = formsOf(paragraph.text, note);
  const showsSharedValue =
    forms.some(({ isNoteWide }) => isNoteWide) && headingOf(paragraph.text).interpreter === 'markdown';
  return useMemo(
    () => <ParagraphView live={live} paragraph={paragraph} state={state} progress={running?.progress} />,
    [paragraph, state, running, forms.length, showsSharedValue && note],
  );
}

function OpenedNote({ live }: { live: LiveNote }): VNode {
  const { note, saving } = useStore(live);
  return (
    <Frame title={note.name} bar={<Bar live={live} />} banner={<SavingBanner saving={saving} />}>
      <Forms
        forms={noteForms(note)}
        params={note.noteParams}
        onChange={(name, value) => live.setNoteForm(name, value)}
      />
      <div class="paragraphs">
        {note.paragraphs.map((paragraph) => (
          <Slot key={paragraph.id} live={live} paragraph={paragraph} />
        ))}
      </div>
      <div class="row end">
        <Button
          label="Add a paragraph"
          icon="add"
          look="plain"
          onClick={() => focusParagraph(live.insert(note.paragraphs.length), true)}
        />
      </div>
    </Frame>
  );
}

export function NoteView({ path }: { path: string }): VNode {
  const [leaving] = useState(() => new AbortController());
  useEffect(() => () => leaving.abort(), []);
  const { value: live, error } = useAnswer(async () => {
    const opened = new LiveNote(path, await server.call('open', path));
    // At once, since the next message may already be a change.
    if (!leaving.signal.aborted) leaving.signal.onabort = lastEvent.follow((event) => event && opened.receive(event));
    return opened;
  }, []);
  return live ? <OpenedNote live={live} /> : <Frame title={path}>{error && <Failure error={error} />}</Frame>;
}

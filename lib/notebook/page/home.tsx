import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button, Dialog, Failure, Icon } from './controls.tsx';
import { formatDate } from './format.ts';
import { Frame, linkTo, tellFailure } from './frame.tsx';
import { server, useAnswer } from './server.ts';

const openNote = (path: string): void => location.assign(linkTo('note', path));

function NewNote({ onClose }: { onClose(): void }): VNode {
  const [error, setError] = useState<Error>();
  const create = (event: SubmitEvent): void => {
    event.preventDefault();
    const name = String(new FormData(event.target as HTMLFormElement).get('name'));
    server.call('createNote', name).then(openNote, setError);
  };
  return (
    <Dialog title="New note" onClose={onClose}>
      <form class="row" onSubmit={create}>
        <input class="grow" name="name" aria-label="Name" placeholder="Name" autocomplete="off" required />
        <button type="submit" class="primary">
          Create
        </button>
      </form>
      {error && <Failure error={error} />}
    </Dialog>
  );
}

interface ShelfProps {
  title: string;
  view: 'note' | 'table';
  items: { path: string; modified?: number }[];
  whenEmpty: string;
}

function Shelf({ title, view, items, whenEmpty }: ShelfProps): VNode {
  return (
    <section class="card shelf" aria-label={title}>
      <h2>{title}</h2>
      {items.length === 0 && <p class="quiet">{whenEmpty}</p>}
      {items.map(({ path, modified }) => (
        <a key={path} href={linkTo(view, path)}>
          <Icon name={view} />
          <span class="grow">{path}</span>
          {modified && <span class="quiet">{formatDate(modified)}</span>}
        </a>
      ))}
    </section>
  );
}

export function Home(): VNode {
  const { value: listing, error } = useAnswer(() => server.call('list'), []);
  const [isNaming, setNaming] = useState(false);
  const [filter, setFilter] = useState('');
  const matches = ({ path }: { path: string }): boolean => path.toLowerCase().includes(filter.toLowerCase());
  const orNoMatch = (text: string): string => (filter ? 'Nothing matches.' : text);
  return (
    <Frame title="Notes and tables">
      <div class="row heading">
        <div class="grow">
          <h1>Notes and tables</h1>
          <p class="quiet">{listing?.folder}</p>
        </div>
        <input
          type="search"
          aria-label="Filter"
          placeholder="Filter"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        <Button label="Open the tutorial" onClick={() => server.call('createTutorial').then(openNote, tellFailure)} />
        <Button label="New note" icon="add" look="primary" onClick={() => setNaming(true)} />
      </div>
      {error && <Failure error={error} />}
      {listing && (
        <div class="halves">
          <Shelf
            title="Notes"
            view="note"
            items={listing.notes.filter(matches)}
            whenEmpty={orNoMatch("None yet. Start with the tutorial, or copy in Zeppelin's .zpln or note.json files.")}
          />
          <Shelf
            title="Tables"
            view="table"
            items={listing.tables.map((path) => ({ path })).filter(matches)}
            whenEmpty={orNoMatch('None yet. "zebra convert" makes one from a file.')}
          />
        </div>
      )}
      {listing?.isComplete === false && (
        <p class="quiet">This folder is too large to search whole. Serve a smaller one.</p>
      )}
      {isNaming && <NewNote onClose={() => setNaming(false)} />}
    </Frame>
  );
}

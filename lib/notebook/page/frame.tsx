import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button } from './controls.tsx';
import { isConnected } from './server.ts';
import { Store, useStore } from './store.ts';
import { toggleTheme } from './theme.ts';

interface Toast {
  text: string;
  undo?(): void;
}

const TOAST_MS = 10_000;

const toast = new Store<Toast | undefined>(undefined);

export function tell(text: string, undo?: () => void): void {
  const shown = { text, undo };
  toast.set(shown);
  setTimeout(() => toast.value === shown && toast.set(undefined), TOAST_MS);
}

export const tellFailure = ({ message }: Error): void => tell(message.replace(/^./, (first) => first.toUpperCase()));

export const linkTo = (view: 'note' | 'table', path: string): string => `#${view}/${encodeURIComponent(path)}`;

function Toasts(): VNode {
  const shown = useStore(toast);
  const undo = (): void => {
    toast.set(undefined);
    shown?.undo?.();
  };
  return (
    <div class="toast" role="status">
      {shown?.text}
      {shown?.undo && <Button label="Undo" onClick={undo} />}
    </div>
  );
}

interface FrameProps {
  title: string;
  bar?: ComponentChildren;
  banner?: ComponentChildren;
  children?: ComponentChildren;
}

/** What every view has: the bar at the top, and the places for news. */
export function Frame({ title, bar, banner, children }: FrameProps): VNode {
  const connected = useStore(isConnected);
  useEffect(() => {
    document.title = `${title} · Zebra`;
  }, [title]);
  return (
    <>
      <header class="top">
        <div class="bar">
          <a class="brand" href="#/" title="All notes and tables">
            Zebra
          </a>
          {bar ?? <span class="grow" />}
          <Button label="Light or dark" icon="theme" onClick={toggleTheme} />
        </div>
        {connected ? (
          banner
        ) : (
          <p class="banner" role="alert">
            The notebook has stopped, so nothing here can change. Start it again, and open the new address.
          </p>
        )}
      </header>
      <main>{children}</main>
      <Toasts />
    </>
  );
}

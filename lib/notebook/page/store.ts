import { useLayoutEffect, useState } from 'preact/hooks';

/** A value that components can follow. */
export class Store<T> {
  value: T;
  private readonly followers = new Set<(value: T) => void>();

  constructor(value: T) {
    this.value = value;
  }

  set(value: T): void {
    this.value = value;
    for (const follower of this.followers) follower(value);
  }

  follow(follower: (value: T) => void): () => void {
    this.followers.add(follower);
    return () => this.followers.delete(follower);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, redraw] = useState({});
  useLayoutEffect(() => store.follow(() => redraw({})), [store]);
  return store.value;
}

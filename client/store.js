// Values that components in different slots share.
import { useSyncExternalStore } from 'react';

/**
 * @template T
 * @param {T} value
 * @returns {Observable<T> & {set(value: T): void}}
 */
export function createStore(value) {
  /** @type {Set<() => void>} */
  const listeners = new Set();
  return {
    getSnapshot: () => value,
    subscribe(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    set(next) {
      if (next === value) return;
      value = next;
      for (const listener of [...listeners]) listener();
    },
  };
}

/**
 * @template T
 * @param {Observable<T>} store
 */
export function useStore(store) {
  return useSyncExternalStore(store.subscribe, store.getSnapshot);
}

/**
 * Calls `listener` now and after every change.
 * @template T
 * @param {Observable<T>} source
 * @param {(value: T) => void} listener
 * @returns {() => void} stops it
 */
export function follow(source, listener) {
  listener(source.getSnapshot());
  return source.subscribe(() => listener(source.getSnapshot()));
}

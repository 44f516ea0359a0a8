// The page's end of `bridge/page/route.js`.
import { PACKAGE, ROUTE } from '../lib/page.js';
import { createStore } from './store.js';

/** How long to leave a host or worker alone that could not answer. */
export const BREATHER_MS = 2000;

/** Counts the page's connections to DSH. What was asked over an earlier one may be out of date. */
export const connection = createStore(0);

/**
 * @template {keyof Answers} Action
 * @param {Action} action
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answers[Action] | undefined>} nothing when DSH did not answer, or `signal` aborted
 */
export async function ask(action, body, signal) {
  try {
    const response = await fetch(new URL(`.${ROUTE}/${action}`, document.baseURI), {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(body),
      signal,
    });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await response.json();
  } catch (error) {
    if (!signal?.aborted) console.warn(`${PACKAGE}: "${action}" got no answer.`, error);
    return undefined;
  }
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/**
 * @param {(signal: AbortSignal) => Promise<unknown>} work
 * @returns {() => void} aborts it
 */
export function start(work) {
  const stop = new AbortController();
  void work(stop.signal);
  return () => stop.abort();
}

// The page's end of `bridge/page/route.js`.
import { PACKAGE, ROUTE } from '../lib/page.js';
import { createStore } from './store.js';

/** How long to leave DSH or the worker alone when it could not answer. */
export const BREATHER_MS = 2000;
const LONGEST_BACK_OFF_MS = 60_000;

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

/**
 * For a question that is asked once, whose answer would otherwise be missing for good.
 * @template {keyof Answers} Action
 * @param {Action} action
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {Promise<Answers[Action] | undefined>} nothing once `signal` has aborted
 */
export async function askUntilAnswered(action, body, signal) {
  for (let misses = 0; !signal.aborted; await backOff(misses++)) {
    const answer = await ask(action, body, signal);
    if (answer) return answer;
  }
  return undefined;
}

/** @param {number} misses how many questions in a row went unanswered before this one */
export function backOff(misses) {
  return sleep(Math.min(BREATHER_MS * 2 ** misses, LONGEST_BACK_OFF_MS));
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

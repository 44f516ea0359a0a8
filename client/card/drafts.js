// What has been entered on the card and is not saved. It outlives the card, and the reload that follows a restart.
import { PACKAGE } from '../../lib/page.js';
import { createStore } from '../store.js';

const STORAGE_KEY = `${PACKAGE}.drafts`;

/** By the setting's name. */
export const drafts = createStore(restore());

/**
 * @param {string} name
 * @param {Draft} [draft] nothing to drop it
 */
export function setDraft(name, draft) {
  const next = { ...drafts.getSnapshot() };
  if (draft) next[name] = draft;
  else delete next[name];
  drafts.set(next);
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(next));
  } catch {
    // Where the browser forbids storage, drafts last until the page is left.
  }
}

/** @returns {Record<string, Draft | undefined>} */
function restore() {
  try {
    const stored = Object.entries(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{}'));
    return Object.fromEntries(stored.map(([name, draft]) => [name, { problem: 'unsent', ...draft }]));
  } catch {
    return {};
  }
}

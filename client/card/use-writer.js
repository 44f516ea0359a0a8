// Saves drafts and resets settings. What cannot be saved stays a draft, with its problem.
import { useState } from 'react';
import { createStore, useStore } from '../store.js';
import { isValid } from './checks.js';
import { drafts, setDraft } from './drafts.js';

/** @typedef {ReturnType<typeof useWriter>} Writer */

/** What the latest reset erased, by the setting's name. */
const erased = createStore(/** @type {Values} */ ({}));

/**
 * DSH copies a profile's inherited settings into the user's, so being listed there proves nothing.
 * @param {FormSnapshot} snapshot
 * @param {Field} field
 * @param {unknown} value
 */
export function isCustomised(snapshot, field, value = snapshot.value?.[field.name]) {
  return value !== undefined && !isSame(value, snapshot.base?.[field.name] ?? field.default);
}

/**
 * @param {ConfigForm} form
 * @param {SessionList} sessions
 */
export function useWriter(form, sessions) {
  const [writesUnderWay, setWritesUnderWay] = useState(0);
  const [outcome, setOutcome] = useState(/** @type {'idle' | 'saved' | 'refused'} */ ('idle'));
  const canUndo = Object.keys(useStore(erased)).length > 0;
  const draftOf = (/** @type {Field} */ field) => drafts.getSnapshot()[field.name];

  /** @param {Edit[]} edits */
  async function write(edits) {
    setWritesUnderWay((count) => count + 1);
    // A lost connection rejects, and is reported like a refusal.
    const isSaved = await form.mutate(edits).catch(() => false);
    setWritesUnderWay((count) => count - 1);
    setOutcome(isSaved ? 'saved' : 'refused');
    return isSaved;
  }

  /**
   * @param {Field} field
   * @param {Draft} draft
   */
  function edit(field, draft) {
    const problem = draftOf(field)?.problem;
    const isMended = problem === 'invalid' && isValid(field, draft.value, sessions);
    setDraft(field.name, { ...draft, problem: isMended ? undefined : problem });
  }

  /** @param {Field} field */
  async function commit(field) {
    const [draft, snapshot, { name }] = [draftOf(field), form.getSnapshot(), field];
    if (!draft) return;
    const { value } = draft;
    if (writesUnderWay === 0 && isSame(value, snapshot.value?.[name])) return discard(field);
    if (!isValid(field, value, sessions)) return setDraft(name, { ...draft, problem: 'invalid' });

    // Going back to the default by hand leaves nothing in the profile either.
    const isSaved = await write([isCustomised(snapshot, field, value) ? setTo(name, value) : unset(name)]);
    const latest = draftOf(field);
    if (isSaved) erased.set(Object.fromEntries(Object.entries(erased.getSnapshot()).filter(([key]) => key !== name)));
    if (isSaved && latest === draft) setDraft(name);
    else if (!isSaved && latest) setDraft(name, { ...latest, problem: 'refused' });
  }

  /** @param {Field} field */
  function discard(field) {
    if (!draftOf(field)) return;
    setDraft(field.name);
    setOutcome('idle');
  }

  /** @param {Field[]} fields */
  async function reset(fields) {
    const names = fields.map(({ name }) => name);
    const { value: before = {} } = form.getSnapshot();
    if (!(await write(names.map(unset)))) return;
    erased.set(Object.fromEntries(names.map((name) => [name, before[name]])));
    for (const name of names) setDraft(name);
  }

  async function undoReset() {
    if (await write(Object.entries(erased.getSnapshot()).map(([name, value]) => setTo(name, value)))) erased.set({});
  }

  const state = writesUnderWay > 0 ? /** @type {const} */ ('saving') : outcome;
  return { edit, commit, discard, reset, undoReset, canUndo, state };
}

/** @type {(name: string, value: unknown) => Edit} */
const setTo = (name, value) => ({ op: 'set', path: [name], value });
/** @type {(name: string) => Edit} */
const unset = (name) => ({ op: 'unset', path: [name] });
/** @type {(one: unknown, other: unknown) => boolean} */
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

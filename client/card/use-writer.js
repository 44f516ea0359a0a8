// Writes settings, and knows how the latest write went.
import { useRef, useState } from 'react';
import { CARD } from '../../lib/page.js';
import { duration } from '../time.js';
import { say } from '../words.js';

/** @typedef {{state: 'idle' | 'saving' | 'saved' | 'refused' | 'invalid', field?: Field}} Write */
/** @typedef {ReturnType<typeof useWriter>} Writer */

/**
 * DSH copies a profile's inherited settings into the user's, so being listed there proves nothing.
 * @param {FormSnapshot} snapshot
 * @param {Field} field
 * @param {unknown} value
 */
export function isCustomised(snapshot, field, value = snapshot.value?.[field.name]) {
  return value !== undefined && JSON.stringify(value) !== JSON.stringify(snapshot.base?.[field.name] ?? field.default);
}

/** @param {ConfigForm} form */
export function useWriter(form) {
  const [latest, setLatest] = useState(/** @type {Write} */ ({ state: 'idle' }));
  const serial = useRef(0);

  /**
   * @param {Edit[]} edits
   * @param {Field} [field]
   */
  async function write(edits, field) {
    const mine = ++serial.current;
    setLatest({ state: 'saving', field });
    // A lost connection rejects, and is reported like a refusal.
    const isSaved = await form.mutate(edits).catch(() => false);
    if (!isSaved || mine === serial.current) setLatest({ state: isSaved ? 'saved' : 'refused', field });
  }

  /** @param {Field[]} fields */
  function reset(fields) {
    const edits = fields.map(({ name }) => /** @type {Edit} */ ({ op: 'unset', path: [name] }));
    return write(edits, fields.length === 1 ? fields[0] : undefined);
  }

  /**
   * @param {Field} field
   * @param {unknown} value
   */
  async function set(field, value) {
    if (!fits(field, value)) {
      serial.current++;
      return setLatest({ state: 'invalid', field });
    }
    // Going back to the default by hand leaves nothing in the profile either.
    if (!isCustomised(form.getSnapshot(), field, value)) return reset([field]);
    return write([{ op: 'set', path: [field.name], value }], field);
  }

  const hasFailed = latest.state === 'refused' || latest.state === 'invalid';
  return { set, reset, hasFailed, field: latest.field, status: describe(latest) };
}

/**
 * DSH checks this too, but does not tell the page what was wrong.
 * @param {Field} field
 * @param {any} value
 */
function fits({ kind: { min = 0, max, pattern } }, value) {
  if (max !== undefined) return Number.isInteger(value) && min <= value && value <= max;
  return !pattern || [value].flat().every((each) => new RegExp(pattern, 'i').test(each));
}

/** @param {Write} write */
function describe({ state, field }) {
  if (state !== 'invalid' || !field) return say(CARD[state]);
  const { type, min = 0, max = 0 } = field.kind;
  const range = say(CARD.durationRange, { min: duration(min), max: duration(max) });
  return say(CARD.invalid, { label: say(field.label), expected: type === 'duration' ? range : say(field.expected) });
}

// Whether a value may be saved. DSH checks its kind too, but does not tell the page what was wrong.
import { CARD } from '../../lib/page.js';
import { duration } from '../time.js';
import { say } from '../words.js';

/** By `check.name`. @type {Record<string, (text: string, sessions: SessionList) => boolean>} */
const CHECKS = {
  // Only for the web does what follows the scheme have to be a host. Other services put tokens there.
  address: (text) => (/^https?:/i.test(text) ? /:\/\/[^/]/.test(text) && URL.canParse(text) : /:\/\/.*\w/.test(text)),
  session: (text, { byId }) => Object.hasOwn(byId, text),
};

/**
 * @param {Field} field
 * @param {any} value
 * @param {SessionList} sessions
 */
export function isValid({ kind: { min = 0, max, pattern }, check }, value, sessions) {
  if (max !== undefined) return Number.isInteger(value) && min <= value && value <= max;
  if (pattern && ![value].flat().every((each) => new RegExp(pattern, 'i').test(each))) return false;
  return !check || value === '' || CHECKS[check.name](value, sessions);
}

/** What to say of a value that is not valid. @param {Field} field */
export function complaintAbout({ kind: { type, min = 0, max = 0 }, check, expected }) {
  const range = say(CARD.durationRange, { min: duration(min), max: duration(max) });
  return say(CARD.invalid, { expected: type === 'duration' ? range : say(check?.expected ?? expected) });
}

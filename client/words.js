// Picks the reader's language out of the {en, zh} pairs that Python provides.
import { COMPOSER } from '../lib/page.js';
import { createStore, follow } from './store.js';

export const language = createStore(/** @type {keyof Wire.Text} */ ('en'));

/** DSH knows which of the two any further language falls back to. @param {PageContext['locale']} locale */
export function followLanguage(locale) {
  return follow(locale, () => language.set(locale.resolveText({ en: 'en', zh: 'zh' }) === 'zh' ? 'zh' : 'en'));
}

/**
 * @param {Wire.Text} wording
 * @param {Record<string, string | number>} values for the `{name}` fields; any other braces stay as they are
 */
export function say(wording, values = {}) {
  const text = wording[language.getSnapshot()];
  return text.replace(/\{(\w+)\}/g, (field, name) => (Object.hasOwn(values, name) ? String(values[name]) : field));
}

/** @param {(string | null)[]} sentences */
export function paragraph(...sentences) {
  return sentences.filter(Boolean).join(say(COMPOSER.betweenSentences));
}

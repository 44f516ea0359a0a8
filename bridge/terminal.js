// What the plugin prints for the user.
import { writeSync } from 'node:fs';
import { PACKAGE } from '../lib/contract.js';

const MAX_DETAIL_CHARS = 300;

/** @param {string} sentence */
export function say(sentence) {
  print(`${PACKAGE}: ${sentence}\n`);
}

/** Where nobody reads stderr any more, a write through Node's stream would take DSH down. @param {string} text */
export function print(text) {
  try {
    writeSync(process.stderr.fd, text);
  } catch {
    // There is nobody to tell.
  }
}

/**
 * Fills the blanks of a sentence with text that cannot drive a terminal.
 * @param {Wire.Text} sentence
 * @param {Record<string, string | Wire.Text>} values
 * @returns {Wire.Text}
 */
export function fill(sentence, values) {
  const inLanguage = (/** @type {keyof Wire.Text} */ language) =>
    sentence[language].replace(/\{(\w+)\}/g, (_, name) => {
      const value = values[name];
      return typeof value === 'string' ? value.replace(/\p{Cc}/gu, ' ').slice(0, MAX_DETAIL_CHARS) : value[language];
    });
  return { en: inLanguage('en'), zh: inLanguage('zh') };
}

// Picks the moments at which a growing text is worth showing to the loop detector.
import {
  LOOP_FIRST_LOOK_CHARS,
  LOOP_LOOK_EVERY_CHARS,
  LOOP_SAMPLE_CHARS,
  LOOP_SNIPPET_CHARS,
  LOOP_SNIPPET_OFFSETS,
  LOOP_SNIPPET_WINDOW_CHARS,
} from '../../lib/contract.js';

export class Sampler {
  #text;
  #lookAt = LOOP_FIRST_LOOK_CHARS;

  constructor(text = '') {
    this.#text = text;
  }

  /** @param {string} delta @returns {string | undefined} a sample, if one is due */
  add(delta) {
    this.#text += delta;
    return this.#text.length >= this.#lookAt ? this.sample() : undefined;
  }

  /** The end of the text, if something recurs in it. */
  sample() {
    const text = (this.#text = this.#text.slice(-LOOP_SAMPLE_CHARS));
    this.#lookAt = text.length + LOOP_LOOK_EVERY_CHARS;
    const window = text.slice(-LOOP_SNIPPET_WINDOW_CHARS);
    return LOOP_SNIPPET_OFFSETS.every((offset) => recurs(window, window.length - offset)) ? text : undefined;
  }
}

/**
 * Whether the snippet that ends at `end` has two copies before it. Numbers are left out, since a loop may count.
 * @param {string} text
 * @param {number} end
 */
function recurs(text, end) {
  const start = end - LOOP_SNIPPET_CHARS;
  const parts = text.slice(start, end).split(/\d+/);
  const snippet = parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
  const first = text.indexOf(snippet);
  const second = first < start ? text.indexOf(snippet, first + 1) : -1;
  return second >= 0 && second < start;
}

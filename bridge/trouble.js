import { PYTHON_VARIABLE, TROUBLES } from '../lib/contract.js';

/** Why there is no worker to ask, with the cure. */
export class Trouble extends Error {
  /**
   * @param {keyof typeof TROUBLES} kind
   * @param {string} detail
   */
  constructor(kind, detail = '') {
    const printable = detail.replace(/\p{Cc}/gu, ' ').slice(0, 300);
    const fill = (/** @type {string} */ text) =>
      text.replace('{variable}', PYTHON_VARIABLE).replace('{detail}', () => printable);
    super(fill(TROUBLES[kind].en));
    this.kind = kind;
    /** @type {Wording} */
    this.text = { en: this.message, zh: fill(TROUBLES[kind].zh) };
  }
}

import { PYTHON_VARIABLE, TROUBLES } from '../../lib/contract.js';
import { fill } from '../terminal.js';

/** Why there is no worker to ask, with the cure. */
export class Trouble extends Error {
  /**
   * @param {keyof typeof TROUBLES} kind
   * @param {string} detail
   */
  constructor(kind, detail = '') {
    const text = fill(TROUBLES[kind], { variable: PYTHON_VARIABLE, detail });
    super(text.en);
    this.kind = kind;
    this.text = text;
  }
}

// Tells the user about each feature that the guard has turned off: on stderr, on the card, and through `doctor`.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { FEATURE_OFF, FEATURES } from '../lib/contract.js';
import { fill, say } from './terminal.js';

export class FeaturesOff {
  /** @type {Wire.Text[]} */
  sentences = [];
  #path;

  /** @param {() => string} path of the file that `doctor` reads, which describes the latest run */
  constructor(path) {
    this.#path = path;
  }

  /**
   * @param {Feature} feature
   * @param {unknown} error
   */
  add(feature, error) {
    const sentence = fill(FEATURE_OFF, { feature: FEATURES[feature], detail: String(error) });
    this.sentences.push(sentence);
    say(sentence.en);
    this.save();
  }

  save() {
    try {
      const path = this.#path();
      if (this.sentences.length === 0) return rmSync(path, { force: true });
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, JSON.stringify(this.sentences));
    } catch {
      // Only `doctor` misses it.
    }
  }
}

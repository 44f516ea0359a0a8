// What a session's log cannot tell about its latest turn, in one small file per session.
//
// These are written synchronously and by the bridge, because the process may be gone a moment later, and because
// the human's word must hold whatever has become of the worker or the journal.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { say } from '../terminal.js';

const FORMAT = 1;

/**
 * @typedef {object} Note
 * @property {boolean} [isStopped] the human stopped the turn, or cancelled its continuation
 * @property {number} [ctrlCAt] when Ctrl+C cut it off
 * @property {Input[]} [inputs] what was queued when DSH shut down
 */

export class Notes {
  #folder;
  #turnOf;

  /**
   * @param {string} folder
   * @param {(session: Session) => number} turnOf
   */
  constructor(folder, turnOf) {
    this.#folder = folder;
    this.#turnOf = turnOf;
  }

  /** @param {Session} session */
  has(session) {
    return existsSync(this.#pathOf(session));
  }

  /**
   * A note is about one turn. Once the session has gone on, with or without the plugin, it says nothing.
   * @param {Session} session
   * @returns {Note}
   */
  read(session) {
    if (!this.has(session)) return {};
    const current = this.#turnOf(session);
    try {
      const { format, turn, note } = JSON.parse(readFileSync(this.#pathOf(session), 'utf8'));
      return format === FORMAT && turn === current ? { ...note } : {};
    } catch (error) {
      say(`could not read the note on ${session.id}: ${error}`);
      return {};
    }
  }

  /**
   * A full disk must not keep DSH from stopping a turn or from shutting down, so it is only reported.
   * @param {Session} session
   * @param {Note} changes where `undefined` removes
   */
  amend(session, changes) {
    const path = this.#pathOf(session);
    const note = { ...this.read(session), ...changes };
    const stored = { format: FORMAT, sessionId: session.id, turn: this.#turnOf(session), note };
    try {
      if (Object.values(note).every((value) => value === undefined)) return rmSync(path, { force: true });
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(`${path}.new`, JSON.stringify(stored), { mode: 0o600 });
      renameSync(`${path}.new`, path);
    } catch (error) {
      say(`could not write the note on ${session.id}: ${error}`);
    }
  }

  /** @param {Session} session */
  #pathOf(session) {
    return join(this.#folder, `${encodeURIComponent(session.id)}.json`);
  }
}

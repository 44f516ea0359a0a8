// Which model is a session's own, while a spare stands in. DSH's log names only the model of the latest request,
// and would hold the session to the spare after a restart.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const FORMAT = 1;

/**
 * @typedef {object} Away
 * @property {ModelSelection} own
 * @property {string[]} spares those that we have sent the session to
 * @property {number} pickSeq the latest of the human's picks that this takes into account
 * @property {Wire.StandIn | null} standIn
 */

export class StandInFiles {
  #folder;

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  /** @param {string} sessionId @returns {Away | undefined} */
  read(sessionId) {
    try {
      const { format, own, spares, pickSeq, standIn } = JSON.parse(readFileSync(this.#pathOf(sessionId), 'utf8'));
      const isWhole = format === FORMAT && own.provider && own.model && Array.isArray(spares) && standIn;
      return isWhole ? { own, spares, pickSeq, standIn } : undefined;
    } catch {
      return undefined;
    }
  }

  /**
   * Synchronous, so that it is there before the request that it explains.
   * @param {string} sessionId
   * @param {Away} away without a stand-in, the file is removed
   */
  write(sessionId, { own, spares, pickSeq, standIn }) {
    const path = this.#pathOf(sessionId);
    try {
      if (!standIn) return rmSync(path, { force: true });
      mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
      writeFileSync(`${path}.new`, JSON.stringify({ format: FORMAT, own, spares, pickSeq, standIn }), { mode: 0o600 });
      renameSync(`${path}.new`, path);
    } catch {
      // A full disk costs the way back after a restart, and need not cost the task.
    }
  }

  /** @param {string} sessionId */
  #pathOf(sessionId) {
    return join(this.#folder, `${encodeURIComponent(sessionId)}.json`);
  }
}

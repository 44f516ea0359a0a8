// What a session's log cannot tell about its latest turn, in one small file per session.
//
// These are written synchronously and by the bridge, because the process may be gone a moment later, and because
// the human's word must hold whatever has become of the worker or the journal.
import { Session } from '../dsh/session.js';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { dshHomePath } from '@deepseek-ai/dsh-home-paths';
import { ENTRY_ID, NOTES_FOLDER } from '../../lib/contract.js';
import { turnsOf } from '../dsh/projection.js';

const FORMAT = 1;

/**
 * @typedef {object} Note
 * @property {boolean} [isStopped] the human stopped the turn, or cancelled its continuation
 * @property {number} [ctrlCAt] when Ctrl+C cut it off
 * @property {Input[]} [inputs] what was queued when DSH shut down
 */

/**
 * A note is about one turn. Once the session has gone on, with or without the plugin, it says nothing.
 * @param {Context} ctx
 * @param {Agent} agent
 * @returns {Note}
 */
export function readNote(ctx, agent) {
  if (!hasNote(agent)) return {};
  try {
    const { format, turn, note } = JSON.parse(readFileSync(pathOf(agent), 'utf8'));
    return format === FORMAT && turn === turnsOf(Session.of(agent)).view.turn ? note : {};
  } catch (error) {
    ctx.logger.warn(error);
    return {};
  }
}

/**
 * A full disk must not keep DSH from stopping a turn or from shutting down, so this never throws.
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {Note} changes where `undefined` removes
 */
export function amendNote(ctx, agent, changes) {
  const path = pathOf(agent);
  const note = { ...readNote(ctx, agent), ...changes };
  try {
    if (Object.values(note).every((value) => value === undefined)) return rmSync(path, { force: true });
    const stored = { format: FORMAT, sessionId: agent.id, turn: turnsOf(Session.of(agent)).view.turn, note };
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, JSON.stringify(stored), { mode: 0o600 });
    renameSync(`${path}.new`, path);
  } catch (error) {
    ctx.logger.warn(error);
  }
}

/** @param {Agent} agent */
export function hasNote(agent) {
  return existsSync(pathOf(agent));
}

/** @param {Agent} agent */
function pathOf(agent) {
  return dshHomePath(ENTRY_ID, NOTES_FOLDER, `${encodeURIComponent(agent.id)}.json`);
}

// Changes what the model sees of a running turn: an instruction for its next step, or messages taken away.
import { PRODUCER_KIND, TRIGGERS } from '../../lib/contract.js';
import { unlessClosing } from './closing.js';
import { newId, notice } from './messages.js';
import { turnsOf } from './projection.js';

/**
 * Keeps the turn going with an instruction, which has no row in the page.
 * @param {Session} session
 * @param {string} instruction
 * @param {string} summary
 * @param {object} [marks] further fields of its `source`, which a fold can read back
 * @returns {string | undefined} its id, or nothing if the agent is being disposed
 */
export function steer({ agent }, instruction, summary, marks) {
  const message = notice(instruction, summary, TRIGGERS.PIECE);
  const isQueued = unlessClosing(() => agent.steer({ ...message, source: { ...message.source, ...marks } }));
  return isQueued ? message.id : undefined;
}

/**
 * Call it during a step. Reasoning that comes after a hidden message loses its signature's prefix, so hide that too.
 * @param {Session} session
 * @param {object} what
 * @param {number} [what.seq] the logged message that leaves the model's context, unless a compaction has taken it
 * @param {{turn: number, step: number}} [what.row] the reply that the page is to hide
 */
export function hide(session, { seq, row }) {
  const log = session.agent.session;
  const isInContext = seq !== undefined && log.surface.nodes.includes(seq);
  if (!isInContext && !row) return;
  const { view, step } = turnsOf(session);
  // DSH stops writing a log once it has been given an event outside the open step.
  if (!(view.turn > 0 && step > 0)) throw new Error('the log does not show the open step');
  const source = { kind: PRODUCER_KIND, ...(row && { joinedTurn: row.turn, joinedStep: row.step }) };
  // DSH shows the model no message that is empty.
  const message = { id: newId(), role: 'developer', content: [], source };
  const place = isInContext
    ? { surfaceOp: { op: 'replace', startSeq: seq, endSeq: seq }, sourceEventSeqs: [seq] }
    : { surfaceOp: 'append' };
  log.append('developer/message', { turn: view.turn, step, message }, place);
}

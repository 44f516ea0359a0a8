// Describes a live session in the terms of `events`.
import { turnsOf } from './projection.js';
import { textOf } from './messages.js';

const TAIL_CHARS = 160;
const UNKNOWN_OUTCOMES = ['TOOL_OUTCOME_UNKNOWN', 'ABORTED'];

/**
 * @param {Door} door
 * @param {Session} session
 * @returns {Given.Session}
 */
export function describeSession(door, session) {
  const { prompt, streak, resumes, trigger, hasOutput } = turnsOf(session);
  const { id, isSubagent, isScripted } = session;
  const facts = { id, mode: door.mode, isSubagent, isScripted, isArchived: isArchived(door.ctx, id) };
  return { ...facts, prompt, streak, resumes, trigger, hasOutput };
}

/** Where the model's latest reply stopped, and which of its calls never reported back. @param {Agent} agent */
export function describeLastReply(agent) {
  const unknownIds = new Set();
  for (const { type, data } of newestFirst(agent)) {
    if (type === 'tool/result' && UNKNOWN_OUTCOMES.includes(data.error?.code)) unknownIds.add(data.message.toolCallId);
    if (type === 'assistant/message') {
      /** @type {Block[]} */
      const blocks = data.message.content;
      const unknownCalls = blocks
        .filter(({ id }) => unknownIds.has(id))
        .map(({ name = '', id = '' }) => ({ name, id }));
      return { tail: tailOf(textOf(blocks)), unknownCalls };
    }
  }
  return {};
}

/**
 * @param {Context} ctx
 * @param {string} sessionId
 */
export function isArchived(ctx, sessionId) {
  return ctx.get('workspaceRegistry')?.archivedSessionIds.includes(sessionId) ?? false;
}

/** By code point, since half a surrogate pair would make the next request invalid. @param {string} text */
export function tailOf(text) {
  return [...text.slice(-2 * TAIL_CHARS - 2)].slice(-TAIL_CHARS).join('');
}

/** @param {Agent} agent */
function* newestFirst({ session }) {
  for (let seq = session.seq - 1; seq >= 0; seq--) yield session.eventAt(seq);
}

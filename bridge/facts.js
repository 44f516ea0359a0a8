// Describes a live session in the terms of `events.py`.
import { roundsOf } from './rounds.js';

const PROMPT_CHARS = 300;
const TAIL_CHARS = 160;
const UNKNOWN_OUTCOMES = ['TOOL_OUTCOME_UNKNOWN', 'ABORTED'];

/** @param {Context} ctx */
export function modeOf(ctx) {
  if (ctx.get('headlessStartup')) return 'headless';
  return ctx.get('sdkAppStartup') || ctx.get('acpAppStartup') ? 'sdk' : 'interactive';
}

/**
 * @param {Context} ctx
 * @param {Agent} agent
 */
export function describeSession(ctx, agent) {
  const { streak, resumes, trigger, hasOutput } = roundsOf(ctx, agent);
  const { header } = agent.session;
  const prompt = newestFirst(agent).find(({ type, data }) => type === 'user/message' && isFromHuman(data));
  return {
    id: agent.id,
    mode: modeOf(ctx),
    isSubagent: header.origin === 'subagent',
    isScripted: header.agentPreset === undefined,
    isArchived: isArchived(ctx, agent.id),
    prompt: prompt ? textOf(prompt.data.content).slice(0, PROMPT_CHARS) : '',
    streak,
    resumes,
    trigger,
    hasOutput,
  };
}

/** Where the model's latest reply stopped, and which of its calls never reported back. @param {Agent} agent */
export function describeLastReply(agent) {
  const unknownIds = new Set();
  for (const { type, data } of newestFirst(agent)) {
    if (type === 'tool/result' && UNKNOWN_OUTCOMES.includes(data.error?.code)) unknownIds.add(data.message.toolCallId);
    if (type === 'assistant/message') {
      /** @type {Block[]} */
      const blocks = data.message.content;
      const unknownCalls = blocks.filter(({ id }) => unknownIds.has(id)).map(({ name, id }) => ({ name, id }));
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

/** @param {Message} message */
export function isFromHuman(message) {
  return message.source.kind === 'user';
}

/** @param {Block[]} blocks */
export function textOf(blocks) {
  return blocks.map((block) => (block.type === 'text' ? block.text : '')).join('');
}

/** By code point, since half a surrogate pair would make the next request invalid. @param {string} text */
export function tailOf(text) {
  return [...text.slice(-2 * TAIL_CHARS - 2)].slice(-TAIL_CHARS).join('');
}

/** @param {Agent} agent */
export function* newestFirst({ session }) {
  for (let seq = session.seq - 1; seq >= 0; seq--) yield session.eventAt(seq);
}

// Puts prompts back into a session's inbox, each once and in its order.
import { isOurs } from './messages.js';

/** @param {Agent} agent @returns {Input[]} */
export function pendingPrompts({ inbox }) {
  return [
    ...inbox.nextStep.map((message) => ({ target: /** @type {const} */ ('next-step'), message })),
    ...inbox.nextTurn.map((message) => ({ target: /** @type {const} */ ('next-turn'), message })),
  ].filter(isPrompt);
}

/**
 * A turn claims its input some time before it logs it, and one that breaks in between takes the input with it.
 * @param {Agent} agent
 * @returns {boolean} whether the latest turn never began, and its prompt now heads the queue
 */
export function putBackUnlogged(agent) {
  const claims = unloggedClaims(agent).filter(isPrompt);
  // One that was put back before and is gone again has been removed by the human.
  const lost = claims.filter(({ wasPutBack }) => !wasPutBack);
  putBack(agent, lost, 0);
  return claims.some(({ message }) => message.id === agent.inbox.nextTurn[0]?.id);
}

/**
 * @param {Agent} agent
 * @param {Input[]} inputs
 * @param {number} position in each queue
 */
export function putBack(agent, inputs, position) {
  if (inputs.length === 0) return;
  const logged = agent.session.snapshotEvents().flatMap(({ type, data }) => (type === 'user/message' ? [data] : []));
  const known = new Set([...logged, ...agent.inbox.nextStep, ...agent.inbox.nextTurn].map(({ id }) => id));
  for (const target of ['next-step', 'next-turn']) {
    const missing = inputs.filter((input) => input.target === target && !known.has(input.message.id));
    const messages = missing.map(({ message }) => message);
    agent.inbox.splice(target, position, 0, messages);
  }
}

/**
 * A claim names only positions, so this replays the inbox.
 * @param {Agent} agent
 */
function unloggedClaims(agent) {
  /** @type {Record<Input['target'], Message[]>} */
  const inbox = { 'next-turn': [], 'next-step': [] };
  /** @type {(Input & {wasPutBack?: boolean})[]} */
  let claims = [];
  for (const { type, data, surfaceOp } of agent.session.snapshotEvents()) {
    // Compaction comes between a claim and its logging, and logs its summary as a replacing message.
    if (type === 'turn/start' || (type === 'user/message' && surfaceOp === 'append')) claims = [];
    if (type !== 'agent/inbox/spliced') continue;
    const target = /** @type {Input['target']} */ (data.target);
    const removed = inbox[target].splice(data.start, data.removedCount ?? 0, ...data.inserted);
    for (const claim of claims) claim.wasPutBack ||= inbox[target].some(({ id }) => id === claim.message.id);
    if (data.outcome === undefined) claims.push(...removed.map((message) => ({ target, message })));
  }
  return claims;
}

/** The plugin and a goal each write their own message afresh. @param {Input} input */
function isPrompt({ message }) {
  return !isOurs(message) && message.source.kind !== 'goal';
}

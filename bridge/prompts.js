// Puts back the prompts that DSH loses when it goes down: the queue, which a graceful shutdown discards, and a
// prompt that a turn had claimed but not yet logged.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { dshHomePath } from '@deepseek-ai/dsh-home-paths';
import { ENTRY_ID, INTERRUPTED_ENDINGS, SHUTDOWN_NOTES } from '../lib/contract.js';
import { isOurs, withdrawOurs } from './messages.js';
import { isAmong, roundsOf } from './rounds.js';

/**
 * @typedef {'next-turn' | 'next-step'} Target
 * @typedef {{target: Target, message: Message}} Input
 * @typedef {{format: 1, sessionId: string, turn: number, signal: string, at: number, wasBusy: boolean, inputs: Input[]}} Note
 */

/**
 * @param {Context} ctx
 * @param {import('./continuations.js').Continuations} continuations
 */
export function keepPrompts(ctx, continuations) {
  for (const signal of ['SIGTERM', 'SIGINT']) {
    // Ahead of DSH's own listener and synchronous, because a disposer already finds the inbox empty.
    const save = () => {
      for (const agent of ctx.agents.list()) {
        const wasBusy = agent.status === 'running' || continuations.isPending(agent.id);
        contain(ctx, () => saveNote(ctx, agent, signal, wasBusy));
      }
    };
    ctx.effect(() => {
      process.prependOnceListener(/** @type {any} */ (signal), save);
      return () => process.off(signal, save);
    });
  }
  ctx.on('agent/created', ({ agent, source }) => {
    if (source === 'resume') contain(ctx, () => restore(ctx, agent));
  });
}

/** Whether the latest turn broke before it had logged the prompt that now heads the queue. @param {Agent} agent */
export function awaitsItsPrompt(agent) {
  const [next] = agent.inbox.nextTurn;
  return next !== undefined && unloggedClaims(agent).some(({ message }) => message.id === next.id);
}

/**
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {string} signal
 * @param {boolean} wasBusy
 */
function saveNote(ctx, agent, signal, wasBusy) {
  const inputs = pendingInputs(agent).filter(({ message }) => isWorthKeeping(message));
  const path = notePath(agent);
  const isCtrlC = signal === 'SIGINT' && wasBusy;
  if (inputs.length === 0 && !isCtrlC) return;
  const { turn } = roundsOf(ctx, agent).view;
  writeNote(path, { format: 1, sessionId: agent.id, turn, signal, at: Date.now() / 1000, wasBusy, inputs });
}

/**
 * @param {Context} ctx
 * @param {Agent} agent
 */
function restore(ctx, agent) {
  withdrawOurs(agent);
  const { turn, ending } = roundsOf(ctx, agent).view;
  const claimed = isAmong(ending, INTERRUPTED_ENDINGS) ? unloggedClaims(agent) : [];
  putBack(
    agent,
    claimed.filter(({ message, wasPutBack }) => !wasPutBack && isWorthKeeping(message)),
    0,
  );

  const path = notePath(agent);
  if (!existsSync(path)) return;
  /** @type {Note} */
  const note = JSON.parse(readFileSync(path, 'utf8'));
  putBack(agent, note.inputs, Infinity);
  // The note goes only once the log has the prompts. That Ctrl+C cut this turn off stays worth knowing.
  ctx.sessions
    .flush(agent.session)
    .then(() =>
      note.signal === 'SIGINT' && note.turn === turn ? writeNote(path, { ...note, inputs: [] }) : rmSync(path),
    )
    .catch((error) => ctx.logger.warn(error));
}

/**
 * @param {Agent} agent
 * @param {Input[]} inputs
 * @param {number} position in each queue
 */
function putBack(agent, inputs, position) {
  if (inputs.length === 0) return;
  const logged = agent.session.snapshotEvents().filter(({ type }) => type === 'user/message');
  const known = new Set([
    ...logged.map(({ data }) => data.id),
    ...pendingInputs(agent).map(({ message }) => message.id),
  ]);
  for (const target of /** @type {Target[]} */ (['next-step', 'next-turn'])) {
    const missing = inputs.filter((input) => input.target === target && !known.has(input.message.id));
    agent.inbox.splice(
      target,
      position,
      0,
      missing.map(({ message }) => message),
    );
  }
}

/**
 * What the latest turn took from the inbox and never logged. A claim names only positions, so this replays the inbox.
 * @param {Agent} agent
 */
function unloggedClaims(agent) {
  /** @type {Record<Target, Message[]>} */
  const inbox = { 'next-turn': [], 'next-step': [] };
  /** @type {(Input & {wasPutBack?: boolean})[]} */
  let claims = [];
  for (const { type, data } of agent.session.snapshotEvents()) {
    if (type === 'turn/start' || type === 'user/message') claims = [];
    if (type !== 'agent/inbox/spliced') continue;
    const target = /** @type {Target} */ (data.target);
    const removed = inbox[target].splice(data.start, data.removedCount ?? 0, ...data.inserted);
    for (const claim of claims) claim.wasPutBack ||= inbox[target].some(({ id }) => id === claim.message.id);
    if (data.outcome === undefined) claims.push(...removed.map((message) => ({ target, message })));
  }
  return claims;
}

/** @param {Agent} agent @returns {Input[]} */
function pendingInputs({ inbox }) {
  return [
    ...inbox.nextStep.map((message) => ({ target: /** @type {const} */ ('next-step'), message })),
    ...inbox.nextTurn.map((message) => ({ target: /** @type {const} */ ('next-turn'), message })),
  ];
}

/** The plugin and a goal each write their own message afresh. @param {Message} message */
function isWorthKeeping(message) {
  return !isOurs(message) && message.source.kind !== 'goal';
}

/** @param {Agent} agent */
function notePath(agent) {
  return dshHomePath(ENTRY_ID, SHUTDOWN_NOTES, `${encodeURIComponent(agent.id)}.json`);
}

/**
 * @param {string} path
 * @param {Note} note
 */
function writeNote(path, note) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, JSON.stringify(note), { mode: 0o600 });
  renameSync(`${path}.new`, path);
}

/**
 * A full disk or a damaged note must not keep DSH from shutting down or from opening a session.
 * @param {Context} ctx
 * @param {() => void} work
 */
function contain(ctx, work) {
  try {
    work();
  } catch (error) {
    ctx.logger.warn(error);
  }
}

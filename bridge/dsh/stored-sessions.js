// Sessions that are not open in this process.
import { factsIn } from './facts.js';
import { turnsIn } from './projection.js';
import { Session } from './session.js';

/**
 * Opens a session as a browser would, with its preset.
 * @param {Door} door
 * @param {string} sessionId
 * @returns {Promise<{session?: Session, error?: Error, isHeld?: boolean}>} `isHeld` if another process has it
 */
export async function openSession({ ctx }, sessionId) {
  const controller = ctx.get('sessionController');
  if (!controller) return { error: new Error('This profile of DSH cannot open sessions.') };
  const { agent, error } = await controller.resolveAgent(sessionId);
  return agent ? { session: Session.of(agent) } : { error, isHeld: error?.code === 'session/writer-held' };
}

/** The newest first. @param {Door} door */
export async function storedSessionIds({ ctx }) {
  const stored = await /** @type {SessionReaders} */ (ctx.get('sessionPersistence')).list();
  return stored.sort((one, other) => other.header.createdAt - one.header.createdAt).map(({ header }) => header.id);
}

/**
 * What the worker would read from the tail of a log, by way of DSH, which reads all of it.
 * @param {Door} door
 * @param {string} sessionId
 * @returns {Promise<{summary?: Given.Summary, error?: Error}>}
 */
export async function summariseStored({ ctx }, sessionId) {
  const readers = /** @type {SessionReaders} */ (/** @type {unknown} */ (ctx.get('sessionController')));
  const inspected = await readers.inspect(sessionId).catch((/** @type {Error} */ error) => ({ error }));
  if ('error' in inspected) return inspected;

  const { meta, events } = inspected;
  const turns = turnsIn(events);
  const isSubagent = meta.origin === 'subagent';
  const lastMessage = events.findLastIndex(({ type }) => type === 'user/message');
  const summary = {
    session: { id: sessionId, isSubagent, isScripted: meta.agentPreset === undefined, ...factsIn(turns) },
    ending: turns.view.ending,
    folder: meta.cwd,
    parentId: isSubagent ? meta.parentSession : undefined,
    movedOnAt: (events.findLast(({ type }, at) => at < lastMessage && type === 'session/end-seed')?.time ?? 0) / 1000,
  };
  return { summary };
}

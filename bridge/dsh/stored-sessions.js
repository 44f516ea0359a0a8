// Sessions that are not open in this process.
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

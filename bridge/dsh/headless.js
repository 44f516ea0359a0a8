// The task that `dsh headless` gives to its one session.
import { textOf } from './messages.js';
import { isFromHuman, Session } from './session.js';

/**
 * `dsh headless` runs no commands. This takes a task that is one out of the queue before a turn can claim it.
 * @param {Door} door
 * @param {string} line
 * @param {(session: Session) => unknown} handler it must claim the session at once, or DSH opens an empty turn
 */
export function onHeadlessCommand(door, line, handler) {
  door.on('agent/inbox/inserted', ({ agent, message }) => {
    const session = Session.of(agent);
    if (door.mode !== 'headless' || session.isSubagent || session.isRunning) return undefined;
    if (!isFromHuman(message) || textOf(message.content).trim() !== line) return undefined;
    agent.inbox.remove(message.id);
    return handler(session);
  });
}

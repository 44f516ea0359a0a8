// DSH queues a recurring reminder in every period, however many copies are still waiting.
import { textOf } from './messages.js';
import { Session } from './session.js';

/** The last line of a batch. A message names its reminders nowhere else. */
const LIST = /(?<=\nreminders_json: )\[.*\]$/s;

/**
 * Keeps one copy of each: that which the waiting request carries, or else the latest.
 * @param {Door} door
 * @param {(session: Session) => boolean} isHeldUp whether the queue stands still because of us
 */
export function dropRepeatedReminders(door, isHeldUp) {
  door.on('agent/inbox/inserted', ({ agent, message }) => {
    if (message.source.kind !== 'schedule' || !isHeldUp(Session.of(agent))) return;
    const history = agent.session.deriveMessages();
    const unanswered = history.slice(history.findLastIndex(({ role }) => role === 'assistant') + 1);
    for (const { id } of [...agent.inbox.nextTurn]) {
      if (id !== message.id) strike(agent, id, remindersIn(message));
    }
    strike(agent, message.id, unanswered.flatMap(remindersIn));
  });
}

/**
 * Takes reminders out of a queued batch.
 * @param {Agent} agent
 * @param {string} messageId
 * @param {{schedule_id: string}[]} repeated
 */
function strike({ inbox }, messageId, repeated) {
  const position = inbox.nextTurn.findIndex(({ id }) => id === messageId);
  const batch = inbox.nextTurn[position];
  const all = batch ? remindersIn(batch) : [];
  const kept = all.filter((reminder) => !repeated.some((other) => other.schedule_id === reminder.schedule_id));
  if (kept.length === all.length) return;
  const text = textOf(batch.content).replace(LIST, () => JSON.stringify(kept));
  inbox.splice('next-turn', position, 1, kept.length > 0 ? [{ ...batch, content: [{ type: 'text', text }] }] : []);
}

/** @param {Message} message @returns {{schedule_id: string}[]} */
function remindersIn({ source, content }) {
  try {
    return source.kind === 'schedule' ? JSON.parse(LIST.exec(textOf(content))?.[0] ?? '[]') : [];
  } catch {
    return []; // The human has edited it in the queue.
  }
}

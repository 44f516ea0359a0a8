// DSH queues a recurring reminder in every period, however many copies are still waiting.
import { textOf } from './messages.js';
import { Session } from './session.js';

/** The last line of a batch. A message names its reminders nowhere else. */
const LIST = /(?<=\nreminders_json: )\[.*\]$/s;

/**
 * Keeps only the latest copy of each.
 * @param {Door} door
 * @param {(session: Session) => boolean} isHeldUp whether the queue stands still because of us
 */
export function dropRepeatedReminders(door, isHeldUp) {
  door.on('agent/inbox/inserted', ({ agent, message }) => {
    if (!isHeldUp(Session.of(agent))) return;
    const latest = new Set(remindersIn(message).map((reminder) => reminder.schedule_id));
    for (const earlier of agent.inbox.nextTurn.filter(({ id }) => id !== message.id)) {
      const all = remindersIn(earlier);
      const kept = all.filter((reminder) => !latest.has(reminder.schedule_id));
      if (kept.length === all.length) continue;
      const text = textOf(earlier.content).replace(LIST, () => JSON.stringify(kept));
      const position = agent.inbox.nextTurn.findIndex(({ id }) => id === earlier.id);
      const rest = kept.length > 0 ? [{ ...earlier, content: [{ type: 'text', text }] }] : [];
      agent.inbox.splice('next-turn', position, 1, rest);
    }
  });
}

/** @param {Message} message @returns {{schedule_id: string}[]} */
function remindersIn({ source, content }) {
  try {
    return source.kind === 'schedule' ? JSON.parse(LIST.exec(textOf(content))?.[0] ?? '[]') : [];
  } catch {
    return []; // The human has edited it in the queue.
  }
}

// DSH's Stop leaves subagents running, and one that ends wakes its parent. Neither may come of a wait of ours.
import { openSessions } from './lifecycle.js';
import { turnsOf } from './projection.js';
import { Session } from './session.js';

const KEEP_INBOX = { keepInbox: true };

export class StoppedSubagents {
  #door;
  /** For each subagent that was running at a Stop, the session that was stopped. @type {WeakMap<Session, Session>} */
  #stoppedAbove = new WeakMap();
  /** By parent, the ids of the subagents that we have ended. @type {WeakMap<Session, Set<string>>} */
  #ended = new WeakMap();

  /**
   * @param {Door} door
   * @param {(session: Session) => boolean} isFailing
   */
  constructor(door, isFailing) {
    this.#door = door;
    // Not at the click: a subagent that ended while its parent was still winding down would wake it for certain.
    door.on('agent/status', ({ agent, status }) => {
      const session = Session.of(agent);
      if (status !== 'idle') return;
      this.#stoppedAbove.delete(session);
      if (!wasStopped(session)) return;
      const below = openSessions(door).filter((other) => other.isRunning && this.#ancestorsOf(other).includes(session));
      for (const subagent of below) this.#stoppedAbove.set(subagent, session);
      for (const subagent of below.filter(isFailing)) this.endIfStopped(subagent);
    });
    door.on('agent/inbox/inserted', ({ agent, message }) => {
      const [parent, { kind, senderSessionId }] = [Session.of(agent), message.source];
      if (kind === 'subagent-settled' && this.#ended.get(parent)?.delete(String(senderSessionId))) {
        return keepAsleep(parent, message);
      }
    });
  }

  /**
   * Ends a subagent, and those between it and the session above that the human has stopped and left so.
   * @param {Session} subagent
   */
  endIfStopped(subagent) {
    const stopped = this.#stoppedAbove.get(subagent);
    if (!stopped || !wasStopped(stopped)) return;
    const line = [subagent, ...this.#ancestorsOf(subagent)];
    for (const [index, child] of line.slice(0, line.indexOf(stopped)).entries()) {
      const parent = line[index + 1];
      this.#ended.set(parent, (this.#ended.get(parent) ?? new Set()).add(child.id));
      child.agent.cancel({ kind: 'parent' }, KEEP_INBOX);
    }
  }

  /** @param {Session} session @returns {Session[]} nearest first */
  #ancestorsOf({ parentId }) {
    const parent = parentId && this.#door.session(parentId);
    return parent ? [parent, ...this.#ancestorsOf(parent)] : [];
  }
}

/** @param {Session} session */
function wasStopped(session) {
  return turnsOf(session).view.ending?.abortedBy === 'user';
}

/**
 * DSH wakes the agent right after inserting a message. It opens a turn even if the message is gone by then, unless
 * the agent is busy with work that disposal has aborted. So the agent is, for one microtask.
 * @param {Session} parent
 * @param {Message} notice
 */
function keepAsleep({ agent, isSubagent }, notice) {
  let moved;
  try {
    moved = agent.runMaintenance(async () => {
      await undefined;
      // The notice goes with the next prompt. In a subagent's inbox it would keep that from ending.
      if (agent.inbox.remove(notice.id) && !isSubagent) agent.inbox.splice('next-step', Infinity, 0, [notice]);
    });
  } catch {
    return undefined; // It is at work again, and may as well know.
  }
  agent.cancel({ kind: 'disposed' }, KEEP_INBOX);
  return moved;
}

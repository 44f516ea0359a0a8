// The boundaries of a turn's steps, and what would carry a task on after its turn.
import { TRIGGERS } from '../../lib/contract.js';
import { notice } from './messages.js';
import { isFromHuman, Session } from './session.js';

/**
 * @param {Door} door
 * @param {(session: Session, signal: AbortSignal) => Promise<Reminder | undefined>} listener what it returns goes
 *   to the model with this step. It is not called for a step that brings a message from the human.
 */
export function beforeStep(door, listener) {
  door.around('agent/pre-step', async ({ agent, signal }, next) => {
    const decision = /** @type {{kind: string, messages: Message[]}} */ (await next());
    if (decision.kind !== 'enter' || decision.messages.some(isFromHuman)) return decision;
    const reminder = await listener(Session.of(agent), signal);
    return reminder ? { ...decision, messages: [...decision.messages, messageOf(reminder)] } : decision;
  });
}

/**
 * @param {Door} door
 * @param {(session: Session, signal: AbortSignal) => Promise<unknown>} listener the turn stays open until it settles
 */
export function onTurnStopping(door, listener) {
  door.on('agent/turn-stopping', ({ agent, signal }) => listener(Session.of(agent), signal));
}

/** A prompt or any other message is waiting for this session. @param {Session} session */
export function hasInput({ agent }) {
  return agent.inbox.hasPending;
}

/**
 * @param {Door} door
 * @param {Session} session
 */
export function describeDrivers({ ctx }, { id, agent }) {
  const goal = ctx.get('goals')?.get(agent);
  const jobs = ctx.get('jobs')?.list(id) ?? [];
  const isOwnSubagent = (/** @type {Session} */ other) => other.parentId === id && other.isRunning;
  return {
    isInPlanMode: Boolean(ctx.sessionProjections.stateOf(agent.session, 'plan')?.active),
    isGoalDriven: goal?.phase === 'active' && goal.activation === 'armed',
    hasBackgroundWork:
      jobs.some((job) => job.owner === id && job.finishedAt === undefined) ||
      ctx.agents.list().map(Session.of).some(isOwnSubagent),
  };
}

/** @param {Reminder} reminder */
export function messageOf({ instruction, reason }) {
  return notice(instruction, reason.en, TRIGGERS.PIECE);
}

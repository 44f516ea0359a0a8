// Tier 3: the one place that sends a continuation, whatever the occasion.
//
// It works inside the agent's maintenance phase. Only one party can hold that, Stop aborts it, prompts queue
// behind it, and `dsh headless` waits for it.
import { isFromHuman, Session } from '../dsh/session.js';
import { ATTENDED_ENDINGS, OVERTAKEN, UNAVAILABLE } from '../../lib/contract.js';
import { describeLastReply, describeSession, isArchived } from '../dsh/facts.js';
import { notice, withdrawOurs } from '../dsh/messages.js';
import { registerCommand } from './command.js';
import { amendNote, readNote } from './notes.js';
import { putBackUnlogged } from '../dsh/prompts.js';
import { isAmong, turnsOf } from '../dsh/projection.js';

const CANCELLED = { kind: 'user' };
const OVERTAKEN_RESULT = { ok: false, reason: OVERTAKEN };

/**
 * @typedef {'ended' | 'opened' | 'boot' | 'by-hand'} Occasion
 * @typedef {{ok: boolean, reason: Wire.Text, summary?: string}} Result
 * @typedef {{subagents?: string[], onDecided?: () => void}} Options
 * @typedef {{occasion: Occasion, stop: AbortController, hurry: AbortController, done: Promise<Result>}} Visit
 */

/** @type {(door: Door, parts: Parts) => void} */
export function installContinuations(door, parts) {
  const continuations = (parts.continuations = new Continuations(door, parts.worker));
  door.withServices(['commands'], ({ ctx }) => registerCommand(ctx, continuations));
}

export class Continuations {
  #door;
  #ctx;
  #worker;
  /** By session id. @type {Map<string, Visit>} */
  #visits = new Map();

  /**
   * @param {Door} door
   * @param {import('../worker/worker.js').Worker} worker
   */
  constructor(door, worker) {
    this.#door = door;
    this.#ctx = door.ctx;
    this.#worker = worker;
    door.on('agent/status', ({ agent, status }) => {
      if (status !== 'idle' || agent.status !== 'idle') return;
      withdrawOurs(agent);
      if (isAmong(turnsOf(Session.of(agent)).view.ending, ATTENDED_ENDINGS)) void this.attend(agent, 'ended');
    });
    door.on('agent/inbox/inserted', ({ agent, message }) => {
      const visit = this.#visits.get(agent.id);
      if (visit && (isFromHuman(message) || agent.inbox.nextTurn.at(-1)?.id === message.id)) visit.stop.abort();
    });
    // What a continuation waits for at length is a limit, and another model does not share that.
    door.on('session/event', ({ id }, { type }) => type === 'model/selection' && this.#visits.get(id)?.hurry.abort());
  }

  /** @param {Session} session @param {string[]} subagents */
  byHand(session, subagents = []) {
    return this.attend(session.agent, 'by-hand', { subagents });
  }

  /** @param {string} sessionId */
  isPending(sessionId) {
    return this.#visits.has(sessionId);
  }

  /** @param {string} sessionId @returns {Promise<boolean>} whether there was a continuation to cancel */
  async cancel(sessionId) {
    const visit = this.#visits.get(sessionId);
    visit?.stop.abort(CANCELLED);
    await visit?.done;
    return visit !== undefined;
  }

  /**
   * Ask the worker about a session, and do as it says. It never rejects, since DSH dies of an unheard rejection.
   * @param {Agent} agent
   * @param {Occasion} occasion
   * @param {Options} options
   * @returns {Promise<Result>}
   */
  attend(agent, occasion, options = {}) {
    return this.#awaitTurn(agent, occasion, options).catch((error) => {
      this.#ctx.logger.warn(error);
      return outcome(undefined);
    });
  }

  /** @type {(agent: Agent, occasion: Occasion, options: Options) => Promise<Result>} */
  async #awaitTurn(agent, occasion, options) {
    for (let earlier; (earlier = this.#visits.get(agent.id)); await earlier.done) {
      if (occasion === 'ended' || occasion === 'opened') return OVERTAKEN_RESULT;
      if (earlier.occasion !== 'by-hand') earlier.stop.abort();
    }
    const visit = this.#claim(agent, occasion, options);
    if (visit) return visit.done;
    if (occasion === 'by-hand') return outcome(await this.#ask(agent, { occasion, isRunning: true }));

    // Someone else has the agent, as DSH itself does while it opens a session.
    const { turn } = turnsOf(Session.of(agent)).view;
    if (agent.status === 'idle') await agent.whenIdle();
    const isUnchanged = !this.#worker.isClosed && turnsOf(Session.of(agent)).view.turn === turn;
    const second = isUnchanged && this.#claim(agent, occasion, options);
    return second ? second.done : OVERTAKEN_RESULT;
  }

  /**
   * @param {Agent} agent
   * @param {Occasion} occasion
   * @param {Options} options
   * @returns {Visit | undefined} nothing if the agent is not free
   */
  #claim(agent, occasion, options) {
    const [stop, hurry] = [new AbortController(), new AbortController()];
    const work = (/** @type {AbortSignal} */ signal) => {
      const visiting = this.#visit(agent, occasion, options, AbortSignal.any([signal, stop.signal]), hurry.signal);
      return visiting.finally(() => this.#visits.delete(agent.id));
    };
    try {
      this.#visits.set(agent.id, { occasion, stop, hurry, done: agent.runMaintenance(work) });
    } catch {
      return undefined; // The only way to learn whether an agent is free is to try.
    }
    return this.#visits.get(agent.id);
  }

  /**
   * @param {Agent} agent
   * @param {Occasion} occasion
   * @param {Options} options
   * @param {AbortSignal} signal
   * @param {AbortSignal} hurried
   * @returns {Promise<Result>}
   */
  async #visit(agent, occasion, { subagents, onDecided }, signal, hurried) {
    const { turn, ending } = turnsOf(Session.of(agent)).view;
    const answer = await this.#ask(agent, { occasion, interruptedSubagents: subagents }, signal);
    onDecided?.();
    const ticket = answer?.ticket;
    const isDue = !ticket || (await this.#worker.hold('wait', { ticket }, AbortSignal.any([signal, hurried])));
    if (signal.reason?.kind === CANCELLED.kind) {
      amendNote(this.#ctx, agent, { isStopped: true });
      this.#worker.tell('continuationCancelled', { sessionId: agent.id, turn });
    }
    if (signal.aborted || !(isDue || hurried.aborted)) return OVERTAKEN_RESULT;
    if (answer?.decision.action !== 'continue') return outcome(answer);
    if (isArchived(this.#ctx, agent.id)) return OVERTAKEN_RESULT;

    const { instruction, trigger, reason } = answer.decision;
    this.#send(agent, notice(instruction, answer.summary, trigger), { hasNews: Boolean(subagents?.length) });
    this.#worker.tell('continued', { sessionId: agent.id, turn, trigger, reason, failure: ending?.failure });
    return outcome(answer);
  }

  /**
   * @param {Agent} agent
   * @param {Omit<Given.Idle, 'session'>} facts
   * @param {AbortSignal} [signal]
   * @returns {Promise<Wire.IdleAnswer | undefined>}
   */
  #ask(agent, facts, signal) {
    const { ending } = turnsOf(Session.of(agent)).view;
    const isSettled = readNote(this.#ctx, agent).isStopped;
    const idle = {
      session: describeSession(this.#door, Session.of(agent)),
      ending,
      isSettled,
      ...describeLastReply(agent),
      ...facts,
    };
    return this.#worker.ask('idle', { idle }, signal);
  }

  /**
   * @param {Agent} agent
   * @param {Message} message
   * @param {{hasNews: boolean}} about whether it says more than to go on, for which an unlogged prompt would do
   */
  #send(agent, message, { hasNews }) {
    const { inbox } = agent;
    withdrawOurs(agent);
    const needsMessage = !putBackUnlogged(agent) || hasNews;
    // A goal opens its own turn, in which alone the model may complete it, so our message rides along.
    if (this.#rearmGoal(agent) && !inbox.hasPending && this.#door.mode === 'interactive') {
      agent.inject(message);
      return;
    }
    // Only a follow-up wakes the agent, and it joins the end of the queue. Moving it leaves the prompts untouched.
    agent.followup(message);
    if (needsMessage && inbox.nextTurn.length === 1) return;
    inbox.remove(message.id);
    if (needsMessage) inbox.prepend('next-turn', message);
  }

  /** Every break disarms a goal. @param {Agent} agent @returns {boolean} whether one is armed again */
  #rearmGoal(agent) {
    const goals = this.#ctx.get('goals');
    const goal = turnsOf(Session.of(agent)).isGoalDriven && goals?.get(agent);
    if (!goal || goal.phase !== 'active' || goal.activation === 'armed') return false;
    if (goal.roundsStarted >= goal.maxGoalRounds) return false;
    goals?.resume(agent, { id: goal.id, revision: goal.revision });
    return true;
  }
}

/** @param {Wire.IdleAnswer | undefined} answer @returns {Result} */
function outcome(answer) {
  if (!answer) return { ok: false, reason: UNAVAILABLE };
  return { ok: answer.decision.action === 'continue', reason: answer.decision.reason, summary: answer.summary };
}

// Tier 3: the one place that sends a continuation, whatever the occasion.
//
// It works inside the agent's maintenance phase. Only one party can hold that, Stop aborts it, prompts queue
// behind it, and `dsh headless` waits for it.
import { ATTENDED_ENDINGS, OVERTAKEN, UNAVAILABLE } from '../lib/contract.js';
import { describeLastReply, describeSession, isArchived, isFromHuman, modeOf } from './facts.js';
import { notice, withdrawOurs } from './messages.js';
import { awaitsItsPrompt } from './prompts.js';
import { isAmong, roundsOf } from './rounds.js';

const CANCELLED = { kind: 'user' };

/**
 * @typedef {'ended' | 'opened' | 'boot' | 'by-hand'} Occasion
 * @typedef {{ok: boolean, reason: Wording, summary?: string}} Result
 * @typedef {{occasion: Occasion, stop: AbortController, done: Promise<unknown>}} Visit
 */

export class Continuations {
  #ctx;
  #worker;
  /** By session id. @type {Map<string, Visit>} */
  #visits = new Map();

  /**
   * @param {Context} ctx
   * @param {import('./worker.js').Worker} worker
   */
  constructor(ctx, worker) {
    this.#ctx = ctx;
    this.#worker = worker;
    ctx.on('agent/status', ({ agent, status }) => {
      if (status !== 'idle' || agent.status !== 'idle') return;
      withdrawOurs(agent);
      const { ending } = roundsOf(ctx, agent).view;
      if (isAmong(ending, ATTENDED_ENDINGS)) void this.attend(agent, 'ended');
      // A crash before DSH's next write would make a stopped turn look interrupted.
      else if (ending?.abortedBy === 'user') ctx.sessions.flush(agent.session).catch(ctx.logger.warn);
    });
    ctx.on('agent/inbox/inserted', ({ agent, message }) => {
      const visit = this.#visits.get(agent.id);
      if (visit && (isFromHuman(message) || agent.inbox.nextTurn.at(-1)?.id === message.id)) visit.stop.abort();
    });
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
   * Ask the worker about a session, and do as it says.
   * @param {Agent} agent
   * @param {Occasion} occasion
   * @param {{subagents?: string[], onDecided?: () => void}} options
   * @returns {Promise<Result>}
   */
  async attend(agent, occasion, options = {}) {
    for (let earlier; (earlier = this.#visits.get(agent.id)); await earlier.done) {
      if (earlier.occasion !== 'by-hand') earlier.stop.abort();
    }
    const stop = new AbortController();
    let visiting;
    try {
      visiting = agent.runMaintenance(async (signal) => {
        const stopped = AbortSignal.any([signal, stop.signal]);
        return this.#visit(agent, occasion, options, stopped).finally(() => this.#visits.delete(agent.id));
      });
    } catch {
      // DSH offers no way to ask whether an agent is free, other than to try.
      return outcome(await this.#ask(agent, { occasion, isRunning: true }));
    }
    const done = visiting.catch((/** @type {unknown} */ error) => {
      this.#ctx.logger.warn(error);
      return outcome(undefined);
    });
    this.#visits.set(agent.id, { occasion, stop, done });
    return done;
  }

  /**
   * @param {Agent} agent
   * @param {Occasion} occasion
   * @param {{subagents?: string[], onDecided?: () => void}} options
   * @param {AbortSignal} signal
   * @returns {Promise<Result>}
   */
  async #visit(agent, occasion, { subagents, onDecided }, signal) {
    const { turn, ending } = roundsOf(this.#ctx, agent).view;
    const answer = await this.#ask(agent, { occasion, interruptedSubagents: subagents }, signal);
    onDecided?.();
    const isDue = !answer?.ticket || (await this.#worker.hold('wait', { ticket: answer.ticket }, signal));
    if (signal.reason?.kind === CANCELLED.kind) {
      void this.#worker.ask('continuationCancelled', { sessionId: agent.id, turn });
    }
    if (signal.aborted || !isDue) return { ok: false, reason: OVERTAKEN };
    if (answer?.decision.action !== 'continue') return outcome(answer);
    if (isArchived(this.#ctx, agent.id)) return { ok: false, reason: OVERTAKEN };

    const { instruction, trigger, reason } = answer.decision;
    this.#send(agent, notice(instruction, answer.summary, trigger));
    this.#worker.tell('continued', { sessionId: agent.id, turn, trigger, reason, failure: ending?.failure });
    return outcome(answer);
  }

  /**
   * @param {Agent} agent
   * @param {object} facts
   * @param {AbortSignal} [signal]
   * @returns {Promise<Answer | undefined>}
   */
  #ask(agent, facts, signal) {
    const { ending } = roundsOf(this.#ctx, agent).view;
    const idle = { session: describeSession(this.#ctx, agent), ending, ...describeLastReply(agent), ...facts };
    return this.#worker.ask('idle', { idle }, signal);
  }

  /**
   * @param {Agent} agent
   * @param {Message} message
   */
  #send(agent, message) {
    const { inbox } = agent;
    withdrawOurs(agent);
    const needsMessage = !awaitsItsPrompt(agent);
    // A goal opens its own turn, in which alone the model may complete it, so our message rides along.
    if (this.#rearmGoal(agent) && !inbox.hasPending && modeOf(this.#ctx) === 'interactive') {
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
    const goal = roundsOf(this.#ctx, agent).isGoalDriven && goals?.get(agent);
    if (!goal || goal.phase !== 'active' || goal.activation === 'armed') return false;
    if (goal.roundsStarted >= goal.maxGoalRounds) return false;
    goals?.resume(agent, { id: goal.id, revision: goal.revision });
    return true;
  }
}

/** @param {Answer | undefined} answer @returns {Result} */
function outcome(answer) {
  if (!answer) return { ok: false, reason: UNAVAILABLE };
  return { ok: answer.decision.action === 'continue', reason: answer.decision.reason, summary: answer.summary };
}

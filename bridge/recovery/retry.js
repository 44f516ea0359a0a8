// Tier 1: carries out the worker's decisions about failed requests, and gives the human ways out of a wait.
import { isFromHuman, Session } from '../dsh/session.js';

import { describeSession } from '../dsh/facts.js';
import { describeFailure, turnsOf } from '../dsh/projection.js';

const RETRY = { kind: 'retry' };

/**
 * A step that has had a failed request.
 * @typedef {object} Step
 * @property {number} turn
 * @property {number} step
 * @property {AbortSignal} signal
 * @property {Given.Failure} failure the latest
 * @property {Wire.StepTally} [tally] the worker's count, which it is handed back with the next failure
 * @property {ModelSelection} [model] what the human has switched to, unless a plugin has switched since
 * @property {ModelSelection} [heededModel] the last choice to have ended a wait, which no choice does twice
 */

/** @type {(door: Door, parts: Parts) => void} */
export function installRetries(door, parts) {
  parts.retries = new Retries(door, parts.worker);
}

export class Retries {
  #door;
  #ctx;
  #worker;
  /** @type {Map<Agent, Step>} */
  #steps = new Map();
  /** @type {(() => void) | undefined} */
  #stopWatching;
  /** By session id. @type {Map<string, {route: string, retryNow: AbortController}>} */
  #waits = new Map();

  /**
   * @param {Door} door
   * @param {import('../worker/worker.js').Worker} worker
   */
  constructor(door, worker) {
    this.#door = door;
    this.#ctx = door.ctx;
    this.#worker = worker;
    door.around('agent/request-error', (payload, next) => this.#recover(payload, next));
    door.around('agent/request', (payload, next) => this.#withChosenModel(payload, next));
    door.on('agent/status', ({ agent, status }) => status === 'idle' && this.#forget(agent));
    door.on('agent/inbox/inserted', ({ agent }) => this.#waits.has(agent.id) && this.#heedHuman(agent));
    door.on('session/event', (session, event) => event.type === 'model/selection' && this.retryNow(session.id));
  }

  /** @param {string} sessionId @returns {boolean} whether there was a wait to end */
  retryNow(sessionId) {
    this.#waits.get(sessionId)?.retryNow.abort();
    return this.#waits.has(sessionId);
  }

  /**
   * @param {RequestErrorPayload} payload
   * @param {() => Promise<{kind: string} | undefined>} next
   */
  async #recover(payload, next) {
    const { agent, turn, signal } = payload;
    const failure = turnsOf(Session.of(agent)).failure ?? describeFailure(payload.failure, Date.now(), false);
    /** @type {Step} */
    const step = { ...this.#stepOf(payload), turn, step: payload.step, signal, failure };
    this.#steps.set(agent, step);
    this.#stopWatching ??= this.#door.on('agent/assistant-stream', (stream) => this.#watch(stream.agent, stream.frame));
    const error = {
      session: describeSession(this.#door, Session.of(agent)),
      turn,
      route: routeOf(agent),
      failure,
      tally: step.tally,
      dshAlwaysRetries: payload.retryPolicy?.mode === 'always',
    };
    const answer = await this.#worker.ask('requestError', { error }, signal);
    if (signal.aborted) return undefined;
    if (answer?.decision.action !== 'retry') {
      if (answer?.decision.skipDshRetry) payload.retryPolicy = undefined;
      return next();
    }

    const { othersFirst, tally } = answer.decision;
    if (othersFirst) {
      payload.retryPolicy = undefined;
      const theirs = await next();
      if (theirs?.kind === 'retry') {
        Object.assign(step, { tally, model: undefined });
        return theirs;
      }
    }
    if (answer.awaitsReset) this.#worker.tell('waitingForReset', { sessionId: agent.id, turn, failure });
    const ended = await this.#wait(agent, error.route, answer, signal);
    if (signal.aborted) return undefined;
    if (ended === 'by-human') return this.#retryWithHumanInput(agent, step);
    if (ended === 'in-time') {
      step.tally = tally;
      return RETRY;
    }
    // `next` works only once.
    if (othersFirst) return answer.maySendEarly ? RETRY : undefined;
    return next();
  }

  /**
   * @param {Agent} agent
   * @param {string} route
   * @param {Wire.RetryAnswer} answer
   * @param {AbortSignal} signal
   */
  async #wait(agent, route, { ticket }, signal) {
    const retryNow = new AbortController();
    this.#waits.set(agent.id, { route, retryNow });
    try {
      this.#heedHuman(agent);
      const inTime =
        ticket && (await this.#worker.hold('wait', { ticket }, AbortSignal.any([signal, retryNow.signal])));
      if (retryNow.signal.aborted) return 'by-human';
      return inTime ? 'in-time' : 'called-off';
    } finally {
      this.#waits.delete(agent.id);
    }
  }

  /** @param {Agent} agent */
  #heedHuman(agent) {
    if (agent.inbox.nextStep.some(isFromHuman) || this.#newlyChosenModel(agent)) this.retryNow(agent.id);
  }

  /**
   * A bare retry would go without the steering messages, and to the model that the step began with.
   * @param {Agent} agent
   * @param {Step} step
   */
  #retryWithHumanInput(agent, step) {
    for (const message of agent.inbox.nextStep.filter(isFromHuman)) {
      agent.inbox.remove(message.id);
      agent.session.append('user/message', message, { surfaceOp: 'append' });
    }
    const chosen = this.#newlyChosenModel(agent);
    if (chosen) Object.assign(step, { model: chosen, heededModel: chosen });
    return RETRY;
  }

  /** A choice that neither a request nor this step has taken up. @param {Agent} agent */
  #newlyChosenModel(agent) {
    /** @type {ModelSelection | null | undefined} */
    const pending = this.#ctx.sessionProjections.stateOf(agent.session, 'modelSelection')?.pending;
    return pending && pending !== this.#steps.get(agent)?.heededModel ? pending : undefined;
  }

  /**
   * @param {{agent: Agent, turn: number, step: number}} payload
   * @param {() => Promise<ModelSelection>} next
   */
  async #withChosenModel(payload, next) {
    const config = await next();
    const chosen = this.#stepOf(payload)?.model;
    if (!chosen) return config;
    const rest = Object.entries(config).filter(([name]) => name !== 'reasoningEffort');
    return { ...Object.fromEntries(rest), ...chosen };
  }

  /**
   * Runs for every chunk of every stream, and so only while some step is failing.
   * @param {Agent} agent
   * @param {StreamFrame} frame
   */
  #watch(agent, { chunk, outcome }) {
    if (chunk?.type === 'block-start' && chunk.index === 0 && this.#waits.size > 0) {
      const route = routeOf(agent);
      if (this.#waits.values().some((wait) => wait.route === route)) this.#worker.tell('routeAnswered', { route });
    } else if (outcome?.eventType === 'assistant/message') {
      const step = this.#steps.get(agent);
      this.#forget(agent);
      if (step?.tally && !step.signal.aborted && step.turn === turnsOf(Session.of(agent)).view.turn) {
        this.#worker.tell('requestRecovered', { sessionId: agent.id, turn: step.turn, failure: step.failure });
      }
    }
  }

  /** @param {Agent} agent */
  #forget(agent) {
    this.#steps.delete(agent);
    if (this.#steps.size > 0) return;
    this.#stopWatching?.();
    this.#stopWatching = undefined;
  }

  /** @param {{agent: Agent, turn: number, step: number}} position */
  #stepOf({ agent, turn, step }) {
    const known = this.#steps.get(agent);
    return known?.turn === turn && known.step === step ? known : undefined;
  }
}

/** @param {Agent} agent */
function routeOf(agent) {
  const { provider, model } = agent.session.requestHeader().config;
  return `${provider}/${model}`;
}

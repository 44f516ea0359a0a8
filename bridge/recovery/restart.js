// After a restart: revives the sessions that the worker has shortlisted, as a browser would.
import { Session } from '../dsh/session.js';
import { INTERRUPTED_ENDINGS } from '../../lib/contract.js';
import { serveActions } from '../dsh/route.js';
import { whenReady } from '../dsh/app.js';
import { outliveShutdown } from './shutdown.js';
import { isArchived } from '../dsh/facts.js';
import { isAmong, turnsOf } from '../dsh/projection.js';

const STARTED_AT = performance.timeOrigin / 1000;

/** @type {(door: Door, parts: Parts) => void} */
export function installRestart(door, parts) {
  const { worker, continuations } = parts;
  if (!continuations) return;
  const [loadedAt, isUp] = [Date.now() / 1000, whenReady(door)];
  serveActions(door, {
    async broken(_, signal) {
      await parts.restart?.surveyed(signal);
      return { sessionIds: [...(parts.restart?.leftBroken ?? [])], now: Date.now() / 1000 };
    },
  });
  door.withServices(['connection', 'sessionPersistence'], (web) => {
    // Here work may be waiting, so the worker reads the logs while DSH is still listing them.
    worker.start();
    parts.restart = new Restart(web, worker, continuations, { loadedAt, isUp });
    web.withServices(['sessionController'], (scope) => outliveShutdown(scope, continuations));
  });
}

export class Restart {
  /** The sessions that were found broken and have not been opened since. @type {Set<string>} */
  leftBroken = new Set();
  /** The sessions that wait for their turn to be revived. @type {Set<string>} */
  due = new Set();
  #ctx;
  #worker;
  #continuations;
  #isSurveyed = false;
  /** @type {PromiseWithResolvers<void>} */
  #survey = Promise.withResolvers();

  /**
   * @param {Door} door
   * @param {import('../worker/worker.js').Worker} worker
   * @param {import('./continuation.js').Continuations} continuations
   * @param {{loadedAt: number, isUp: Promise<void>}} start
   */
  constructor(door, worker, continuations, { loadedAt, isUp }) {
    this.#ctx = door.ctx;
    this.#worker = worker;
    this.#continuations = continuations;
    const unloaded = new AbortController();
    door.onUnload(() => unloaded.abort());
    door.on('agent/created', ({ agent, source }) => this.#opened(agent, source));
    worker.methods.set('surveyed', ({ broken, due }) => this.#takeSurvey(broken, due));
    worker.methods.set('revive', ({ sessionId, subagents }) =>
      isUp.then(() => this.#revive(sessionId, subagents)).finally(() => this.due.delete(sessionId)),
    );
    void this.#boot(loadedAt, unloaded.signal);
  }

  /** @param {string} sessionId @param {AbortSignal} signal */
  async willResume(sessionId, signal) {
    await this.surveyed(signal);
    return this.due.has(sessionId);
  }

  /** Resolves once the logs have been read, or there is no worker to read them. @param {AbortSignal} signal */
  async surveyed(signal) {
    while (!this.#isSurveyed && this.#worker.health.state !== 'down' && !signal.aborted) {
      await Promise.race([this.#survey.promise, this.#worker.changed(signal)]);
    }
  }

  /**
   * However late the first worker comes, the scan is owed. After it, only the held sessions are asked about.
   * @param {number} loadedAt
   * @param {AbortSignal} signal
   */
  async #boot(loadedAt, signal) {
    const worker = this.#worker;
    /** @type {readonly string[]} */
    let held = [];
    while (!signal.aborted) {
      while (worker.health.state !== 'ready' && !signal.aborted) await worker.changed(signal);
      const answer = await worker.hold('boot', { startedAt: STARTED_AT, loadedAt, held }, signal);
      this.due.clear();
      this.#endSurvey();
      // A worker that gave no answer and is still there has failed at it, and has said why.
      if (answer === undefined && worker.health.state !== 'ready') continue;
      held = answer ?? [];
      if (held.length === 0) return;
    }
  }

  /**
   * @param {string[]} broken
   * @param {string[]} due
   */
  #takeSurvey(broken, due) {
    for (const id of broken) if (!this.#ctx.agents.get(id)) this.leftBroken.add(id);
    this.due = new Set(due);
    this.#endSurvey();
  }

  #endSurvey() {
    this.#isSurveyed = true;
    this.#survey.resolve();
  }

  /**
   * @param {Agent} agent
   * @param {string} source
   */
  #opened(agent, source) {
    this.leftBroken.delete(agent.id);
    const isInterrupted = isAmong(turnsOf(Session.of(agent)).view.ending, INTERRUPTED_ENDINGS);
    if (source === 'resume' && isInterrupted && agent.session.header.origin !== 'subagent') {
      void this.#continuations.attend(agent, 'opened');
    }
  }

  /**
   * @param {string} sessionId
   * @param {string[]} subagents
   */
  async #revive(sessionId, subagents) {
    const controller = this.#ctx.get('sessionController');
    if (!controller || isArchived(this.#ctx, sessionId) || this.#hasRunHere(sessionId)) return 'left';
    const { agent, error } = await controller.resolveAgent(sessionId);
    if (error?.code === 'session/writer-held') return 'held';
    if (!agent) throw error;
    // The answer is due with the decision, since the wait that follows it may last for hours.
    /** @type {PromiseWithResolvers<void>} */
    const decided = Promise.withResolvers();
    const attended = this.#continuations.attend(agent, 'boot', { subagents, onDecided: decided.resolve });
    await Promise.race([decided.promise, attended]);
    return 'attended';
  }

  /** Such a session is no leftover of an earlier process, however it ended. @param {string} sessionId */
  #hasRunHere(sessionId) {
    const agent = this.#ctx.agents.get(sessionId);
    if (!agent) return false;
    return agent.status === 'running' || (turnsOf(Session.of(agent)).view.ending?.at ?? 0) > STARTED_AT;
  }
}

// The waits between a step's attempts. The worker times them, and the human can end them.

/** @typedef {'in-time' | 'by-human' | 'called-off'} WaitEnding */

export class Waits {
  #worker;
  /** By session id. @type {Map<string, {routes: string[], byHuman: AbortController}>} */
  #open = new Map();

  /** @param {Parts['worker']} worker */
  constructor(worker) {
    this.#worker = worker;
  }

  /**
   * @param {string} sessionId
   * @param {Wire.Ticket} ticket
   * @param {AbortSignal} signal
   * @returns {Promise<WaitEnding>}
   */
  async waitOut(sessionId, ticket, signal) {
    const byHuman = new AbortController();
    this.#open.set(sessionId, { routes: [ticket.route, ...ticket.otherRoutes], byHuman });
    try {
      const isInTime = await this.#worker.hold('wait', { ticket }, AbortSignal.any([signal, byHuman.signal]));
      if (byHuman.signal.aborted) return 'by-human';
      return isInTime ? 'in-time' : 'called-off';
    } finally {
      this.#open.delete(sessionId);
    }
  }

  /** @param {string} sessionId @returns {boolean} whether there was a wait to end */
  end(sessionId) {
    this.#open.get(sessionId)?.byHuman.abort();
    return this.has(sessionId);
  }

  /** @param {string} sessionId */
  has(sessionId) {
    return this.#open.has(sessionId);
  }

  /** @param {string} route it has answered somebody */
  wake(route) {
    if (this.#open.values().some(({ routes }) => routes.includes(route))) this.#worker.tell('routeAnswered', { route });
  }
}

// The stream that a listener of ours reads. It remembers what the listener has taken and not passed on, so that
// the guard can give DSH the whole of it if the listener throws.

export class Upstream {
  #next;
  /** @type {AsyncIterator<Chunk> | undefined} */
  #chunks;
  /** @type {Promise<IteratorResult<Chunk>> | undefined} */
  #pending;
  /** Nearly every chunk is passed on before the next is read, so this is mostly empty. @type {Chunk[]} */
  #withheld = [];
  /** Those among them that were passed on after a later one had been read. @type {WeakSet<Chunk>} */
  #passedLate = new WeakSet();
  #hasFinished = false;
  /** @type {{error: unknown} | undefined} */
  #thrown;

  /** @param {() => AsyncIterable<Chunk>} next the rest of DSH's waterfall */
  constructor(next) {
    this.#next = next;
  }

  get isOpen() {
    return this.#chunks !== undefined;
  }

  /** For a request that we stay out of. */
  raw() {
    return this.#next();
  }

  /** Sends the request. A second call sends it again, straight to the adapter. */
  open() {
    this.close().catch(() => 'that request is over');
    this.#withheld = [];
    try {
      this.#chunks = this.#next()[Symbol.asyncIterator]();
    } catch (error) {
      this.#blameDsh(error);
    }
    return this;
  }

  /** It has no `return`, so that leaving a loop over it, as a throw does, keeps the connection. */
  [Symbol.asyncIterator]() {
    return this;
  }

  /** Whoever has raced this against a timer may call it again, and waits for the same chunk. */
  next() {
    const chunks = /** @type {AsyncIterator<Chunk>} */ (this.#chunks);
    return (this.#pending ??= chunks.next().then(this.#take, this.#blameDsh));
  }

  #take = (/** @type {IteratorResult<Chunk>} */ result) => {
    this.#pending = undefined;
    if (!result.done) this.#withheld.push(result.value);
    return result;
  };

  /** @param {Chunk} chunk */
  passedOn(chunk) {
    if (this.#withheld.at(-1) === chunk) this.#withheld.pop();
    else if (this.#withheld.length > 0) this.#passedLate.add(chunk);
    this.#hasFinished ||= chunk.type === 'finish';
  }

  /** @param {unknown} error */
  hasThrown(error) {
    return this.#thrown?.error === error;
  }

  /** All that DSH has not had yet. */
  async *rest() {
    if (this.#hasFinished) return;
    if (!this.isOpen) this.open();
    do {
      yield* this.#withheld.splice(0).filter((chunk) => !this.#passedLate.has(chunk));
    } while (this.#withheld.length > 0 || !(await this.next()).done);
  }

  async close() {
    const [closing, wasSilent] = [this.#chunks?.return?.(), this.#pending !== undefined];
    this.#pending?.catch(() => 'nobody is reading');
    this.#pending = undefined;
    // Behind a read that is still waiting, the close waits too.
    if (wasSilent) closing?.catch(() => 'nobody is reading');
    else await closing;
  }

  /** @type {(error: unknown) => never} */
  #blameDsh = (error) => {
    this.#thrown = { error };
    throw error;
  };
}

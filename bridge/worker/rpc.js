// One worker process, and calls to it as JSON lines. `worker/rpc.py` describes the protocol.
import { EXIT_GRACE_MS, HEARTBEAT_MS, MISSED_BEATS } from '../../lib/contract.js';
import { print } from '../terminal.js';

const IS_WINDOWS = process.platform === 'win32';
const MAX_LINE_CHARS = 8 << 20;
const MAX_GARBAGE_LINES = 50;

/** The process has ended, or has been ended for the reason given. */
export class LinkLost extends Error {}
/** Something else ended it, which says nothing against the next. */
export class Killed extends LinkLost {}

export class Link {
  #child;
  /** @type {Map<number, PromiseWithResolvers<any>>} */
  #calls = new Map();
  #nextId = 1;
  #unread = '';
  #garbageLines = 0;
  #missedBeats = 0;
  /** @type {NodeJS.Timeout | undefined} */
  #heartbeat;
  #lastWords = '';
  #isOpen = false;
  /** @type {LinkLost | undefined} */
  #loss;
  /** @type {PromiseWithResolvers<LinkLost>} */
  #lost = Promise.withResolvers();
  lost = this.#lost.promise;

  /** @param {import('node:child_process').ChildProcessWithoutNullStreams} child */
  constructor(child) {
    this.#child = child;
    child.on('error', (error) => this.kill(error.message));
    child.on('exit', (status, signal) => {
      // Windows has no signals to tell by. There a worker that had got to work is taken to have been killed.
      const isKilled = IS_WINDOWS ? this.#isOpen : signal === 'SIGKILL' || signal === 'SIGTERM';
      if (isKilled) this.#lose(new Killed(signal ?? `exit status ${status}`));
      else if (this.#isOpen) this.kill(signal ?? `exit status ${status}`);
    });
    // A failed start is explained by its last line of stderr, which is all read only now.
    child.on('close', (status, signal) => this.kill(this.#lastWords || (signal ?? `exit status ${status}`)));
    // Unheard, a write to a dead child would take DSH down. The events above report the death.
    child.stdin.on('error', () => {});
    child.stdout.setEncoding('utf8').on('data', (text) => this.#read(text));
    child.stderr.setEncoding('utf8').on('data', (text) => this.#readStderr(text));
  }

  /** The greeting has been answered: from now on silence is a hang, and stderr is meant for the user. */
  open() {
    this.#isOpen = true;
  }

  /**
   * @param {string} method
   * @param {object} params
   * @param {AbortSignal} [signal]
   */
  async call(method, params, signal) {
    signal?.throwIfAborted();
    if (this.#loss) throw this.#loss;
    const id = this.#nextId++;
    const call = Promise.withResolvers();
    const cancel = () => {
      this.#send({ cancel: id });
      call.reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel);
    this.#calls.set(id, call);
    this.#heartbeat ??= setInterval(() => this.#beat(), HEARTBEAT_MS);
    this.#send({ id, method, params });
    try {
      return await call.promise;
    } finally {
      signal?.removeEventListener('abort', cancel);
      this.#calls.delete(id);
      if (this.#calls.size === 0) this.#stopHeartbeat();
    }
  }

  /**
   * @param {string} method
   * @param {object} params
   */
  notify(method, params) {
    this.#send({ method, params });
  }

  /** Let the worker finish what it has been told, without keeping DSH from exiting. */
  close() {
    if (!this.#isOpen) return this.kill('unloaded');
    this.#lose(new LinkLost('unloaded'));
    this.#child.stdin.end();
    for (const handle of [this.#child, this.#child.stdout, this.#child.stderr]) /** @type {any} */ (handle).unref();
    setTimeout(() => this.#child.kill('SIGKILL'), EXIT_GRACE_MS).unref();
  }

  /** @param {string} why */
  kill(why) {
    this.#lose(new LinkLost(why));
    this.#child.kill('SIGKILL');
    // Where the child is a wrapper script, this is what ends the Python behind it.
    for (const pipe of [this.#child.stdin, this.#child.stdout, this.#child.stderr]) pipe.destroy();
  }

  /** @param {LinkLost} loss */
  #lose(loss) {
    this.#loss ??= loss;
    this.#lost.resolve(this.#loss);
    for (const call of this.#calls.values()) call.reject(this.#loss);
  }

  #beat() {
    if (!this.#isOpen) return;
    if (++this.#missedBeats > MISSED_BEATS) this.kill('no answer');
    else this.#send({ id: 0, method: 'ping', params: {} });
  }

  #stopHeartbeat() {
    clearInterval(this.#heartbeat);
    this.#heartbeat = undefined;
  }

  /** @param {string} text */
  #readStderr(text) {
    if (this.#isOpen) print(text);
    else this.#lastWords = text.trim().split('\n').at(-1) || this.#lastWords;
  }

  /** @param {string} text */
  #read(text) {
    const [first, ...rest] = text.split('\n');
    const lines = [this.#unread + first, ...rest];
    this.#unread = lines.pop() ?? '';
    for (const line of lines) if (!this.#loss) this.#receive(parse(line));
    if (this.#unread.length > MAX_LINE_CHARS || this.#garbageLines > MAX_GARBAGE_LINES) {
      this.kill('it printed something other than the protocol');
    }
  }

  /** @param {{id?: number, result?: unknown, error?: string}} message */
  #receive({ id, result, error }) {
    if (id === undefined) {
      this.#garbageLines++;
      return;
    }
    this.#missedBeats = 0;
    if (error === undefined) this.#calls.get(id)?.resolve(result);
    else this.#calls.get(id)?.reject(new Error(error));
  }

  /** @param {object} message */
  #send(message) {
    if (!this.#loss) this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }
}

/** @param {string} line */
function parse(line) {
  try {
    return JSON.parse(line) ?? {};
  } catch {
    return {};
  }
}

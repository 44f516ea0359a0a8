// Keeps what DSH loses when it goes down: a Stop that has not reached the log, and the queue of prompts.
import { Session } from '../dsh/session.js';
import { INTERRUPTED_ENDINGS } from '../../lib/contract.js';
import { withdrawOurs } from '../dsh/messages.js';
import { amendNote, hasNote, readNote } from './notes.js';
import { pendingPrompts, putBack, putBackUnlogged } from '../dsh/prompts.js';
import { isAmong, turnsOf } from '../dsh/projection.js';

/** On each of these DSH unloads everything, and then exits. @type {any[]} */
const FATAL_EVENTS = ['SIGTERM', 'SIGINT', 'uncaughtException', 'unhandledRejection'];

/**
 * @param {Door} door
 * @param {import('./continuation.js').Continuations} continuations
 */
export function outliveShutdown(door, continuations) {
  const { ctx } = door;
  let isGoingDown = false;
  ctx.effect(() => () => (isGoingDown = true));

  /** Runs ahead of DSH's own listener, because a disposer already finds the inbox empty. @param {string} cause */
  function save(cause) {
    for (const agent of ctx.agents.list()) {
      isGoingDown = true;
      const inputs = pendingPrompts(agent);
      if (inputs.length > 0) amendNote(ctx, agent, { inputs });
      const isBusy = agent.status === 'running' || continuations.isPending(agent.id);
      if (isBusy && cause === 'SIGINT') amendNote(ctx, agent, { ctrlCAt: Date.now() / 1000 });
    }
  }
  // Only where DSH listens too, since a lone listener would keep the process alive.
  for (const cause of FATAL_EVENTS.filter((event) => process.listenerCount(event) > 0)) {
    const listener = () => save(cause);
    ctx.effect(() => {
      process.prependOnceListener(cause, listener);
      return () => process.off(cause, listener);
    });
  }

  // The log learns of a Stop only when the turn's tools have ended, and a stubborn one takes seconds.
  const watched = new WeakSet();
  /** @type {DshWaterfalls['agent/pre-step']} */
  const watchForStop = ({ agent, signal }, next) => {
    const noteStop = () => signal.reason.kind === 'user' && !isGoingDown && amendNote(ctx, agent, { isStopped: true });
    if (!watched.has(signal)) signal.addEventListener('abort', noteStop);
    watched.add(signal);
    return next();
  };
  door.around('agent/pre-step', watchForStop);

  door.on('agent/created', ({ agent, source }) => {
    if (source !== 'resume') return;
    const { isStopped, inputs = [] } = readNote(ctx, agent);
    // A note on a turn that never reached the disk must be gone before another turn takes that number.
    if (hasNote(agent)) amendNote(ctx, agent, {});
    withdrawOurs(agent);
    if (!isStopped && isAmong(turnsOf(Session.of(agent)).view.ending, INTERRUPTED_ENDINGS)) putBackUnlogged(agent);
    putBack(agent, inputs, Infinity);
    tidy(agent);
  });
  door.on('agent/status', ({ agent, status }) => status === 'idle' && tidy(agent));

  /** Takes out of the note whatever the log on disk now says too. @param {Agent} agent */
  function tidy(agent) {
    if (!hasNote(agent)) return;
    const { turn, ending } = turnsOf(Session.of(agent)).view;
    ctx.sessions
      .flush(agent.session)
      .then(() => {
        if (isGoingDown || turnsOf(Session.of(agent)).view.turn !== turn) return;
        amendNote(ctx, agent, { inputs: undefined, ...(ending?.abortedBy === 'user' && { isStopped: undefined }) });
      })
      .catch((error) => ctx.logger.warn(error));
  }
}

// Keeps what DSH loses when it goes down: a Stop that has not reached the log, and the queue of prompts.
import { INTERRUPTED_ENDINGS } from '../lib/contract.js';
import { withdrawOurs } from './messages.js';
import { amendNote, hasNote, readNote } from './notes.js';
import { pendingPrompts, putBack, putBackUnlogged } from './prompts.js';
import { isAmong, roundsOf } from './rounds.js';

/**
 * @param {Context} ctx
 * @param {import('./continuations.js').Continuations} continuations
 */
export function outliveShutdown(ctx, continuations) {
  let isGoingDown = false;
  ctx.effect(() => () => (isGoingDown = true));

  for (const signal of /** @type {const} */ (['SIGTERM', 'SIGINT'])) {
    // Ahead of DSH's own listener, because a disposer already finds the inbox empty.
    const save = () => {
      isGoingDown = true;
      for (const agent of ctx.agents.list()) {
        const inputs = pendingPrompts(agent);
        if (inputs.length > 0) amendNote(ctx, agent, { inputs });
        const isBusy = agent.status === 'running' || continuations.isPending(agent.id);
        if (isBusy && signal === 'SIGINT') amendNote(ctx, agent, { ctrlCAt: Date.now() / 1000 });
      }
    };
    ctx.effect(() => {
      process.prependOnceListener(signal, save);
      return () => process.off(signal, save);
    });
  }

  // The log learns of a Stop only when the turn's tools have ended, and a stubborn one takes seconds.
  const watched = new WeakSet();
  /** @type {HostEvents['agent/pre-step']} */
  const watchForStop = ({ agent, signal }, next) => {
    const noteStop = () => signal.reason.kind === 'user' && !isGoingDown && amendNote(ctx, agent, { isStopped: true });
    if (!watched.has(signal)) signal.addEventListener('abort', noteStop);
    watched.add(signal);
    return next();
  };
  ctx.on('agent/pre-step', watchForStop, { prepend: true });

  ctx.on('agent/created', ({ agent, source }) => {
    if (source !== 'resume') return;
    const { isStopped, inputs = [] } = readNote(ctx, agent);
    // A note on a turn that never reached the disk must be gone before another turn takes that number.
    if (hasNote(agent)) amendNote(ctx, agent, {});
    withdrawOurs(agent);
    if (!isStopped && isAmong(roundsOf(ctx, agent).view.ending, INTERRUPTED_ENDINGS)) putBackUnlogged(agent);
    putBack(agent, inputs, Infinity);
    tidy(agent);
  });
  ctx.on('agent/status', ({ agent, status }) => status === 'idle' && tidy(agent));

  /** Takes out of the note whatever the log on disk now says too. @param {Agent} agent */
  function tidy(agent) {
    if (!hasNote(agent)) return;
    const { turn, ending } = roundsOf(ctx, agent).view;
    ctx.sessions
      .flush(agent.session)
      .then(() => {
        if (isGoingDown || roundsOf(ctx, agent).view.turn !== turn) return;
        amendNote(ctx, agent, { inputs: undefined, ...(ending?.abortedBy === 'user' && { isStopped: undefined }) });
      })
      .catch((error) => ctx.logger.warn(error));
  }
}

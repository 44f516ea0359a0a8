// After a restart: revives the sessions that the worker has shortlisted, as a browser would.
import { INTERRUPTED_ENDINGS } from '../lib/contract.js';
import { isArchived } from './facts.js';
import { isAmong, roundsOf } from './rounds.js';

/**
 * @param {Context} ctx
 * @param {import('./worker.js').Worker} worker
 * @param {import('./continuations.js').Continuations} continuations
 * @param {{loadedAt: number, isUp: Promise<void>}} start
 * @returns {Set<string>} the sessions that were found broken and have not been opened since
 */
export function resumeAfterRestart(ctx, worker, continuations, { loadedAt, isUp }) {
  const startedAt = performance.timeOrigin / 1000;
  /** @type {Set<string>} */
  const leftBroken = new Set();
  const unloaded = new AbortController();
  ctx.effect(() => () => unloaded.abort());

  ctx.on('agent/created', ({ agent, source }) => {
    leftBroken.delete(agent.id);
    const isInterrupted = isAmong(roundsOf(ctx, agent).view.ending, INTERRUPTED_ENDINGS);
    if (source === 'resume' && isInterrupted && agent.session.header.origin !== 'subagent') {
      void continuations.attend(agent, 'opened');
    }
  });

  worker.methods.set('foundBroken', ({ sessionIds }) => {
    for (const id of sessionIds) if (!ctx.agents.get(id)) leftBroken.add(id);
  });

  worker.methods.set('revive', async ({ sessionId, subagents }) => {
    await isUp;
    const controller = ctx.get('sessionController');
    if (!controller || isArchived(ctx, sessionId) || hasRunHere(sessionId)) return 'left';
    const found = await controller.resolveAgent(sessionId);
    if (found.error?.code === 'session/writer-held') return 'held';
    if (!found.agent) throw found.error;
    const { agent } = found;
    // The answer is due with the decision, since the wait that follows it may last for hours.
    /** @type {PromiseWithResolvers<void>} */
    const decided = Promise.withResolvers();
    await Promise.race([
      decided.promise,
      continuations.attend(agent, 'boot', { subagents, onDecided: decided.resolve }),
    ]);
    return 'attended';
  });

  /** Such a session is no leftover of an earlier process, however it ended. @param {string} sessionId */
  function hasRunHere(sessionId) {
    const agent = ctx.agents.get(sessionId);
    return (
      agent !== undefined && (agent.status === 'running' || (roundsOf(ctx, agent).view.ending?.at ?? 0) > startedAt)
    );
  }

  /** However late the first worker comes, the scan is owed. After it, only the held sessions are asked about. */
  async function boot() {
    /** @type {string[] | undefined} */
    let held;
    while (held?.length !== 0 && !unloaded.signal.aborted) {
      if (worker.health.state !== 'ready') {
        await worker.changed(unloaded.signal);
        continue;
      }
      const stillHeld = await worker.hold('boot', { startedAt, loadedAt, held }, unloaded.signal);
      // A worker that is still there has failed at it, and has said why.
      held = stillHeld ?? (worker.health.state === 'ready' ? [] : held);
    }
  }
  void boot();
  return leftBroken;
}

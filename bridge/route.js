// The page's way to the plugin. DSH admits only requests that carry its cookie.
import { OVERTAKEN, ROUTE } from '../lib/contract.js';
import { roundsOf } from './rounds.js';

/**
 * @param {Context} ctx
 * @param {object} parts
 * @param {import('./worker.js').Worker} parts.worker
 * @param {import('./retries.js').Retries} parts.retries
 * @param {import('./continuations.js').Continuations} parts.continuations
 * @param {import('./restart.js').Restart} parts.restart
 */
export function serveRoute(ctx, { worker, retries, continuations, restart }) {
  /** @type {Record<string, (body: any, signal: AbortSignal) => unknown>} */
  const actions = {
    async state({ after, brokenSessionId }, signal) {
      if (brokenSessionId) await restart.surveyed(signal);
      const state = await worker.ask('state', { after: Number.isSafeInteger(after) ? after : 0 }, signal);
      const known = state ?? { revision: null, waits: [], notices: [] };
      const isPending = continuations.isPending(brokenSessionId) || restart.due.has(brokenSessionId);
      return { ...known, isPending, now: Date.now() / 1000, health: worker.health };
    },
    async broken(_, signal) {
      await restart.surveyed(signal);
      return { sessionIds: [...restart.leftBroken], now: Date.now() / 1000 };
    },
    async history(_, signal) {
      const history = worker.health.state === 'ready' ? await worker.ask('history', {}, signal) : undefined;
      return { recent: [], totals: {}, ...history, health: worker.health };
    },
    explain: ({ sessionId, ending }, signal) => worker.ask('explain', { sessionId, ending }, signal),
    retry: ({ sessionId }) => ({ ok: retries.retryNow(sessionId) }),
    cancel: async ({ sessionId }) => ({ ok: await continuations.cancel(sessionId) }),
    async continue({ sessionId, turn }) {
      const { agent, error } = await ctx.sessionController.resolveAgent(String(sessionId));
      if (!agent) return { ok: false, reason: { en: error?.message, zh: error?.message } };
      // A tab names the turn that it shows, so that a click in one that lags behind continues no later turn.
      if (roundsOf(ctx, agent).view.turn > turn) return { ok: false, reason: OVERTAKEN };
      return continuations.attend(agent, 'by-hand');
    },
  };

  for (const [name, act] of Object.entries(actions)) {
    ctx.connection.fetch.register({
      path: `${ROUTE}/${name}`,
      methods: ['POST'],
      requestBody: 'buffered',
      async fetch(/** @type {Request} */ request) {
        const body = await request.json().catch(() => null);
        if (!body || typeof body !== 'object') return Response.json({ error: 'send a JSON object' }, { status: 400 });
        return Response.json((await act(body, request.signal)) ?? null);
      },
    });
  }
}

// What the composer and the status bar ask of the plugin.
import { Session } from '../dsh/session.js';
import { OVERTAKEN } from '../../lib/contract.js';
import { serveActions } from '../dsh/route.js';
import { turnsOf } from '../dsh/projection.js';

/** @type {(door: Door, parts: Parts) => void} */
export function serveRoute(door, parts) {
  const { worker, retries, continuations } = parts;
  /** @type {Record<string, (body: any, signal: AbortSignal) => unknown>} */
  const actions = {
    async state({ after, brokenSessionId }, signal) {
      if (brokenSessionId) await parts.restart?.surveyed(signal);
      const state = await worker.ask('state', { after: Number.isSafeInteger(after) ? after : 0 }, signal);
      const known = state ?? { revision: null, waits: [], statuses: [], notices: [] };
      const isPending = continuations?.isPending(brokenSessionId) || parts.restart?.due.has(brokenSessionId);
      return { ...known, isPending, now: Date.now() / 1000, health: worker.health };
    },
    explain: ({ sessionId, ending }, signal) => worker.ask('explain', { sessionId, ending }, signal),
    retry: ({ sessionId }) => ({ ok: retries?.retryNow(sessionId) }),
    cancel: async ({ sessionId }) => ({ ok: await continuations?.cancel(sessionId) }),
    async continue({ sessionId, turn }) {
      const { agent, error } = await /** @type {Context['sessionController']} */ (
        door.ctx.get('sessionController')
      ).resolveAgent(String(sessionId));
      if (!agent) return { ok: false, reason: { en: error?.message, zh: error?.message } };
      // A tab names the turn that it shows, so that a click in one that lags behind continues no later turn.
      if (turnsOf(Session.of(agent)).view.turn > turn) return { ok: false, reason: OVERTAKEN };
      return continuations?.attend(agent, 'by-hand');
    },
  };
  serveActions(door, actions);
}

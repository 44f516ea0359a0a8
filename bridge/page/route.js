// What the composer and the status bar ask of the plugin.
import { OVERTAKEN, UNAVAILABLE } from '../../lib/contract.js';
import { turnsOf } from '../dsh/projection.js';
import { serveActions } from '../dsh/route.js';
import { openSession } from '../dsh/stored-sessions.js';

/** @type {(door: Door, parts: Parts) => void} */
export function serveRoute(door, parts) {
  const { worker } = parts;
  serveActions(door, {
    async state({ after, brokenSessionId }, signal) {
      const willResume = () => brokenSessionId && parts.restart?.willResume(brokenSessionId, signal);
      // After a restart, the logs are read before anything is known about the session.
      await willResume();
      const state = await worker.ask('state', { after: Number.isSafeInteger(after) ? after : 0 }, signal);
      const known = state ?? { revision: null, waits: [], statuses: [] };
      const isPending = Boolean((await willResume()) || parts.continuations?.isPending(brokenSessionId));
      return { ...known, isPending, now: Date.now() / 1000, health: worker.health };
    },
    explain: ({ sessionId, ending, isCompacted }, signal) =>
      worker.ask('explain', { sessionId, ending, isCompacted: Boolean(isCompacted) }, signal),
    retry: ({ sessionId }) => ({
      ok: Boolean(parts.retries?.retryNow(sessionId) || parts.stalls?.retryNow(sessionId)),
    }),
    cancel: async ({ sessionId }) => ({ ok: Boolean(await parts.continuations?.cancel(sessionId)) }),
    async continue({ sessionId, turn }) {
      const { session, error } = await openSession(door, String(sessionId));
      if (!session) return { ok: false, reason: { en: error?.message, zh: error?.message } };
      // A tab names the turn that it shows, so that a click in one that lags behind continues no later turn.
      if (turnsOf(session).view.turn > turn) return { ok: false, reason: OVERTAKEN };
      return parts.continuations?.byHand(session) ?? { ok: false, reason: UNAVAILABLE };
    },
    uptime: () => ({ seconds: process.uptime() }),
  });
}

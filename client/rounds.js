// Reading the plugin's projection.
import { PROJECTION_KEY } from '../lib/page.js';

/**
 * @param {SessionSeatProps} props
 * @returns {TurnsView | undefined}
 */
export function useRounds({ useProjection }) {
  return useProjection(PROJECTION_KEY);
}

/** @param {SessionSummary | undefined} session */
export function roundsIn(session) {
  return /** @type {TurnsView | undefined} */ (session?.projectionValues?.[PROJECTION_KEY]);
}

/**
 * How many sessions are at work, and when a turn last ended. The latter shows a turn too short to be seen running.
 * @param {SessionList} list
 */
export function activityIn({ byId }) {
  const sessions = Object.values(byId);
  return {
    running: sessions.filter((session) => session?.running).length,
    lastEndedAt: sessions.reduce((latest, session) => Math.max(latest, roundsIn(session)?.ending?.at ?? 0), 0),
  };
}

/**
 * A subagent, at any depth below a session, whose request is failing.
 * @param {SessionList} list
 * @param {string} sessionId
 */
export function failingSubagentOf({ byId }, sessionId) {
  /** @type {(session: SessionSummary | undefined) => boolean} */
  const isBelow = (session) =>
    session?.origin === 'subagent' && (session.parentId === sessionId || isBelow(byId[session.parentId ?? '']));
  return Object.keys(byId).find((id) => byId[id]?.running && roundsIn(byId[id])?.isFailing && isBelow(byId[id]));
}

/**
 * How the last turn ended, if that is one of `endings`.
 * @param {TurnsView | undefined} rounds
 * @param {string[]} endings each as `kind` or `kind/abortedBy`
 */
export function endingAmong(rounds, endings) {
  const ending = rounds?.ending;
  return ending && endings.includes([ending.kind, ending.abortedBy].filter(Boolean).join('/')) ? ending : null;
}

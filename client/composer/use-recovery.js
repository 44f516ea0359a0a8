// What the plugin is doing about a session, or about one of its subagents.
// The projection says when there can be anything to ask.
import { useEffect, useState } from 'react';
import { EXPLAINED_ENDINGS } from '../../lib/page.js';
import { endingAmong, failingSubagentOf, useRounds } from '../rounds.js';
import { BREATHER_MS, ask, connection, sleep, start } from '../route.js';
import { useStore } from '../store.js';

/** A decision that starts no wait is no news to a long poll, so the page looks again by itself. */
const LOOK_AGAIN_MS = 200;

/** @typedef {{wait?: LiveWait, explanation?: Explanation | null}} Recovery `wait.until` is by the page's clock */

/** @type {Observable<boolean>} */
const visibility = {
  getSnapshot: () => !document.hidden,
  subscribe(listener) {
    document.addEventListener('visibilitychange', listener);
    return () => document.removeEventListener('visibilitychange', listener);
  },
};

/**
 * @param {SessionSeatProps} props
 * @returns {Recovery & {isFailing: boolean}}
 */
export function useRecovery(props) {
  const { sessionId } = props;
  const rounds = useRounds(props);
  const isRunning = props.useSessions(({ byId }) => Boolean(byId[sessionId]?.running));
  const subagentId = props.useSessions((list) => failingSubagentOf(list, sessionId));
  const ending = isRunning ? null : endingAmong(rounds, EXPLAINED_ENDINGS);
  const hasOwnTrouble = isRunning ? rounds?.isFailing : ending !== null;
  const watchedId = hasOwnTrouble ? sessionId : subagentId;
  const isFailing = watchedId !== undefined && ending === null;
  const subject = watchedId && `${watchedId} ${rounds?.turn} ${isFailing}`;

  // All tabs share six connections to DSH, so one in the background holds none.
  const isVisible = useStore(visibility);
  const connectionCount = useStore(connection);
  const [known, setKnown] = useState(/** @type {Recovery & {subject?: string}} */ ({}));
  useEffect(() => {
    if (!watchedId || !isVisible) return undefined;
    return start((signal) => watch(watchedId, ending, (recovery) => setKnown({ ...recovery, subject }), signal));
  }, [subject, isVisible, connectionCount]);

  return { ...(watchedId && known.subject === subject && known), isFailing };
}

/**
 * Reports a failing turn's waits until aborted, or a broken turn's until it is left to the human.
 * @param {string} sessionId
 * @param {Ending | null} ending
 * @param {(recovery: Recovery) => void} report
 * @param {AbortSignal} signal
 */
async function watch(sessionId, ending, report, signal) {
  let after = 0;
  while (!signal.aborted) {
    const state = await ask('state', { after, brokenSessionId: ending && sessionId }, signal);
    if (ending && !state?.isPending) {
      const explanation = state?.revision ? await ask('explain', { sessionId, ending }, signal) : null;
      if (!signal.aborted) report({ explanation });
      return;
    }
    if (signal.aborted) return;
    const wait = state?.waits.find((each) => each.sessionId === sessionId);
    report({ wait: state && wait && { ...wait, until: wait.until - state.now + Date.now() / 1000 } });

    after = 0;
    if (!state?.revision) await sleep(BREATHER_MS);
    else if (ending && !wait) await sleep(LOOK_AGAIN_MS);
    else after = state.revision;
  }
}

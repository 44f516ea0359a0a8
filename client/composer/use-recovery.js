// What the plugin is doing about a session and its subagents. The page asks only while there can be news.
import { useEffect, useState } from 'react';
import { EXPLAINED_ENDINGS } from '../../lib/page.js';
import { ask, askUntilAnswered, backOff, connection, sleep, start } from '../route.js';
import { useStore } from '../store.js';
import { endingAmong, runningSubagentsOf, useTurns } from '../turns.js';

/** A decision that starts no wait is no news to a long poll, so the page looks again by itself. */
const LOOK_AGAIN_MS = 200;
/** Browsers fire a timer of more than 24 days at once. */
const LONGEST_SLEEP_MS = 86_400_000;

/** @typedef {Answers['state'] & {clockOffsetS: number}} Live the offset turns the worker's times into the page's */

/** @type {Observable<boolean>} */
const visibility = {
  getSnapshot: () => !document.hidden,
  subscribe(listener) {
    document.addEventListener('visibilitychange', listener);
    return () => document.removeEventListener('visibilitychange', listener);
  },
};

/**
 * The session's own wait or status comes before a subagent's. A wait's `until` is by the page's clock.
 * @param {SessionSlotProps} props
 */
export function useRecovery(props) {
  const { sessionId } = props;
  const turns = useTurns(props);
  const isRunning = props.useSessions(({ byId }) => Boolean(byId[sessionId]?.running));
  const subagentIds = JSON.parse(props.useSessions((list) => JSON.stringify(runningSubagentsOf(list, sessionId))));
  const isAtWork = isRunning || subagentIds.length > 0;
  const ending = isRunning ? null : endingAmong(turns, EXPLAINED_ENDINGS);
  const brokenSessionId = ending && sessionId;

  const live = useWatch(
    (isAtWork || ending) && [sessionId, ending?.turn, isAtWork],
    (/** @type {Report<Live>} */ report, signal) => watchState(brokenSessionId, isAtWork, report, signal),
  );
  const isCompacted = turns?.isCompacted;
  const explanation = useWatch(
    ending && live && !live.isPending && [sessionId, ending.turn, isCompacted],
    (/** @type {Report<Wire.Explanation>} */ report, signal) =>
      watchExplanation({ sessionId, ending, isCompacted }, report, signal),
  );

  /** @type {<Item extends {sessionId: string}>(items: readonly Item[] | undefined) => Item | undefined} */
  const nearest = (items) =>
    items?.find((item) => item.sessionId === sessionId) ?? items?.find((item) => subagentIds.includes(item.sessionId));
  const status = (/** @type {Wire.Status['kind']} */ kind) =>
    nearest(live?.statuses.filter((each) => each.kind === kind));
  const wait = nearest(live?.waits);
  return {
    wait: live && wait && { ...wait, until: wait.until + live.clockOffsetS },
    silence: status('silence'),
    spare: status('spare'),
    explanation,
  };
}

/**
 * @template Value
 * @typedef {(value: Value | undefined) => void} Report
 */

/**
 * What `watch` last reported about the subject. All tabs share six connections to DSH, so a hidden one watches nothing.
 * @template Value
 * @param {unknown} subject nothing is watched while it is falsy
 * @param {(report: Report<Value>, signal: AbortSignal) => Promise<void>} watch
 */
function useWatch(subject, watch) {
  const key = subject ? JSON.stringify(subject) : undefined;
  const isVisible = useStore(visibility);
  const connectionCount = useStore(connection);
  const [known, setKnown] = useState(/** @type {{key?: string, value?: Value}} */ ({}));
  useEffect(() => {
    if (!key || !isVisible) return undefined;
    return start((signal) => watch((value) => signal.aborted || setKnown({ key, value }), signal));
  }, [key, isVisible, connectionCount]);
  return key && known.key === key ? known.value : undefined;
}

/**
 * Reports for as long as the session is at work, or its broken turn may yet be continued.
 * @param {string | null} brokenSessionId
 * @param {boolean} isAtWork
 * @param {Report<Live>} report
 * @param {AbortSignal} signal
 */
async function watchState(brokenSessionId, isAtWork, report, signal) {
  let [after, misses] = [0, 0];
  while (!signal.aborted) {
    const state = await ask('state', { after, brokenSessionId }, signal);
    after = 0;
    if (!state?.revision) {
      report(undefined);
      await backOff(misses++);
      continue;
    }
    misses = 0;
    report({ ...state, clockOffsetS: Date.now() / 1000 - state.now });
    if (!isAtWork && !state.isPending) return;
    if (state.isPending && !state.waits.some((wait) => wait.sessionId === brokenSessionId)) await sleep(LOOK_AGAIN_MS);
    else after = state.revision;
  }
}

/**
 * Reports again when the limit that it names has lifted.
 * @param {object} question
 * @param {Report<Wire.Explanation>} report
 * @param {AbortSignal} signal
 */
async function watchExplanation(question, report, signal) {
  for (let explanation; (explanation = await askUntilAnswered('explain', question, signal));) {
    report(explanation);
    if (explanation.liftsInS === null) return;
    await sleep(Math.min(explanation.liftsInS * 1000, LONGEST_SLEEP_MS));
  }
}

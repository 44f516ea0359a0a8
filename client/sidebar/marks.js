// The mark on sessions that are left broken.
import { createElement as h } from 'react';
import { BROKEN_ENDINGS, COMPOSER } from '../../lib/page.js';
import { icon } from '../icons.js';
import { askUntilAnswered, connection, start } from '../route.js';
import { createStore, follow, useStore } from '../store.js';
import { endingAmong, turnsIn } from '../turns.js';
import { say } from '../words.js';

/** How old the worker's answer may be while someone uses the page. */
const FRESH_MS = 15_000;

/** DSH's cached projections miss what a crash cut off and what another DSH did, so the worker reads the logs. */
const brokenLogs = createStore(/** @type {{sessionIds: Set<string>, now: number} | undefined} */ (undefined));

/** Nothing announces another DSH's work, so this asks again when someone comes back to the page. */
export function followBrokenLogs() {
  let askedAt = 0;
  let cancel = () => {};
  function refresh() {
    askedAt = Date.now();
    cancel();
    cancel = start(async (signal) => {
      const answer = await askUntilAnswered('broken', {}, signal);
      if (answer?.sessionIds) brokenLogs.set({ sessionIds: new Set(answer.sessionIds), now: answer.now });
    });
  }
  const listening = new AbortController();
  addEventListener('focus', refresh, { signal: listening.signal });
  addEventListener('pointerover', () => Date.now() - askedAt > FRESH_MS && refresh(), { signal: listening.signal });
  const unfollow = follow(connection, refresh);
  return () => {
    unfollow();
    listening.abort();
    cancel();
  };
}

/** @param {SessionRowProps} props */
function useIsBroken({ sessionId, useSessions }) {
  const logs = useStore(brokenLogs);
  return useSessions(({ byId }) => {
    const session = byId[sessionId];
    if (!session || session.running) return false;
    const turns = turnsIn(session);
    if (logs && (turns?.ending?.at ?? 0) <= logs.now) return logs.sessionIds.has(sessionId);
    return endingAmong(turns, BROKEN_ENDINGS) !== null;
  });
}

/** @param {SessionRowProps} props */
export function BrokenMark(props) {
  if (!useIsBroken(props)) return null;
  const label = say(COMPOSER.unfinished);
  return h('span', { className: 'rt-mark', role: 'img', 'aria-label': label, title: label }, icon('paused'));
}

/**
 * Until a session has been looked at, DSH's "Completed" dot takes the slot of the mark, however the turn ended.
 * This goes in a slot that the row always has, and has `sidebar.css` draw the mark in the dot's place.
 * @param {SessionRowProps} props
 */
export function BrokenUnreadMark(props) {
  if (!useIsBroken(props)) return null;
  const row = `[data-row-key="session:${CSS.escape(props.sessionId)}"]`;
  return h('style', { className: 'rt-unread' }, `${row} { --rt-label: "${CSS.escape(say(COMPOSER.unfinished))}"; }`);
}

/** @param {SessionRowProps} props */
export function BrokenHoverLine(props) {
  if (!useIsBroken(props)) return null;
  return h('div', { className: 'rt-mark rt-hover-line' }, icon('paused'), say(COMPOSER.unfinished));
}

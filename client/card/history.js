// The journal's totals and latest records, and the worker's health.
import { createElement as h, useEffect, useState } from 'react';
import { CARD, HEADLINE_OUTCOMES, HEALTH, OUTCOMES } from '../../lib/page.js';
import { activityIn } from '../rounds.js';
import { BREATHER_MS, ask, connection, sleep, start } from '../route.js';
import { useStore } from '../store.js';
import { moment } from '../time.js';
import { say } from '../words.js';
import { link } from './field.js';

const RECORDS_AT_FIRST = 5;

/**
 * Asks again when a session starts or stops working, and for as long as the worker is not ready.
 * @param {SeatProps} props
 */
export function useHistory({ useSessions }) {
  const [history, setHistory] = useState(/** @type {Answers['history'] | undefined} */ (undefined));
  const activity = useSessions((list) => JSON.stringify(activityIn(list)));
  const connectionCount = useStore(connection);
  useEffect(
    () =>
      start(async (signal) => {
        for (let answer; (answer = await ask('history', {}, signal)); await sleep(BREATHER_MS)) {
          setHistory(answer);
          if (answer.health.state === 'ready') return;
        }
      }),
    [activity, connectionCount],
  );
  return history;
}

/** @param {Health} health */
export function healthBadge({ state, python }) {
  const attributes = { className: 'rt-state', 'data-health': state, title: python?.path };
  return h('span', attributes, say(HEALTH[state], { version: python?.version ?? '' }));
}

/** @param {SeatProps & {history: Answers['history']}} props */
export function History({ history: { recent, totals }, useSessions }) {
  const [showsAll, setShowsAll] = useState(false);
  const records = showsAll ? recent : recent.slice(0, RECORDS_AT_FIRST);
  const outcomes = /** @type {Outcome[]} */ (HEADLINE_OUTCOMES);
  const total = (/** @type {Outcome} */ outcome) =>
    h(
      'div',
      { key: outcome, 'data-total': outcome },
      h('dt', null, say(OUTCOMES[outcome])),
      h('dd', null, totals[outcome] ?? 0),
    );
  return h(
    'div',
    { className: 'rt-history' },
    h('h4', null, say(CARD.recent)),
    recent.length === 0 ? h('p', null, say(CARD.noRecords)) : h('dl', null, outcomes.map(total)),
    recent.length > 0 &&
      h(
        'ul',
        null,
        records.map((record, key) => h(RecordRow, { key, record, useSessions })),
      ),
    recent.length > RECORDS_AT_FIRST && link(showsAll ? CARD.showFewer : CARD.showMore, () => setShowsAll(!showsAll)),
  );
}

/** @param {SeatProps & {record: JournalRecord}} props */
function RecordRow({ record: { at, outcome, reason, sessionId }, useSessions }) {
  const title = useSessions(({ byId }) => byId[sessionId]?.displayTitle);
  return h(
    'li',
    null,
    h('span', { className: 'rt-state', 'data-outcome': outcome }, say(OUTCOMES[outcome])),
    h('span', { className: 'rt-reason' }, say(reason)),
    h('span', { className: 'rt-session', title: sessionId }, title),
    h('time', { dateTime: new Date(at * 1000).toISOString() }, moment(at)),
  );
}

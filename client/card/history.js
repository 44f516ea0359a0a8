// The report on the card: the tasks that needed the plugin, the journal behind them, and the worker's health.
import { createElement as h, useEffect, useState } from 'react';
import { HEALTH, REPORT } from '../../lib/page.js';
import { BREATHER_MS, ask, connection, sleep, start } from '../route.js';
import { activityIn } from '../turns.js';
import { useStore } from '../store.js';
import { say } from '../words.js';
import { link } from './field.js';
import { Journal } from './journal.js';
import { TaskRow } from './task-row.js';

const TASKS_AT_FIRST = 3;
/** In an outage there is news at every probe, and each answer costs a look at the sessions' logs. */
const REFRESH_MS = 1000;

/**
 * Asks again at each new record, when a session starts or stops, and for as long as the worker is not ready.
 * @param {SlotProps} props
 */
export function useHistory({ useSessions }) {
  const [history, setHistory] = useState(/** @type {Answers['history'] | undefined} */ (undefined));
  const activity = useSessions((list) => JSON.stringify(activityIn(list)));
  const connectionCount = useStore(connection);
  useEffect(() => start((signal) => followHistory(setHistory, signal)), [activity, connectionCount]);
  return history;
}

/**
 * @param {(history: Answers['history']) => void} show
 * @param {AbortSignal} signal
 */
async function followHistory(show, signal) {
  // Taken ahead of each answer, so that a record which comes in between counts as news.
  let revision = 0;
  while (!signal.aborted) {
    const history = await ask('history', {}, signal);
    if (history) show(history);
    const isReady = history?.health.state === 'ready';
    await sleep(isReady ? REFRESH_MS : BREATHER_MS);
    // A browser has few connections to DSH, and a card that nobody sees should not hold one.
    while (document.hidden && !signal.aborted) await sleep(REFRESH_MS);
    if (isReady) revision = (await ask('news', { after: revision }, signal)) ?? 0;
  }
}

/** @param {Health} health */
export function healthBadge({ state, python }) {
  const attributes = { className: 'rt-state', 'data-health': state, title: python?.path };
  return h('span', attributes, say(HEALTH[state], { version: python?.version ?? '' }));
}

/** @param {ReportProps & {history: Answers['history']}} props */
export function History({ history, ...props }) {
  const [showsAll, setShowsAll] = useState(false);
  const [showsJournal, setShowsJournal] = useState(false);
  const { tasks, recent } = history;
  if (recent.length === 0) return h('p', { className: 'rt-history' }, say(REPORT.noTasks));

  const rows = (showsAll ? tasks : tasks.slice(0, TASKS_AT_FIRST)).map((task) =>
    h(TaskRow, { key: task.sessionId, task, ...props }),
  );
  const needYou = tasks.filter(({ state }) => state === 'needs-you').length;
  return h(
    'div',
    { className: 'rt-history' },
    h('h4', null, say(REPORT.heading), needYou > 0 && h('small', null, say(REPORT.needYou, { count: needYou }))),
    tasks.length > 0 ? h('ul', { className: 'rt-tasks' }, rows) : h('p', null, say(REPORT.noTasks)),
    h(
      'div',
      { className: 'rt-history-links' },
      tasks.length > TASKS_AT_FIRST &&
        link(showsAll ? REPORT.showFewer : REPORT.showMore, () => setShowsAll(!showsAll)),
      link(showsJournal ? REPORT.hideJournal : REPORT.showJournal, () => setShowsJournal(!showsJournal), {
        'aria-expanded': showsJournal,
      }),
    ),
    showsJournal && h(Journal, { history, ...props }),
  );
}

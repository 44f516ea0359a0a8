// The journal's totals and latest records.
import { Fragment, createElement as h } from 'react';
import { OUTCOMES, REPORT, TOTALS } from '../../lib/page.js';
import { say } from '../words.js';
import { timeOf } from './task-row.js';

/** @param {SlotProps & {history: Answers['history']}} props */
export function Journal({ history: { tasks, recent, totals }, useSessions }) {
  const total = (/** @type {keyof typeof TOTALS} */ outcome) =>
    h(
      'div',
      { key: outcome, 'data-total': outcome },
      h('dt', null, say(OUTCOMES[outcome])),
      h('dd', { className: 'rt-count' }, totals[outcome] ?? 0),
      h('dd', null, say(TOTALS[outcome])),
    );
  const row = (/** @type {Wire.JournalRecord} */ record, /** @type {number} */ key) =>
    h(RecordRow, { key, record, useSessions, task: tasks.find((task) => task.sessionId === record.sessionId) });
  return h(
    Fragment,
    null,
    h('dl', null, /** @type {(keyof typeof TOTALS)[]} */ (Object.keys(TOTALS)).map(total)),
    h('ul', { className: 'rt-records' }, recent.map(row)),
  );
}

/** @param {SlotProps & {record: Wire.JournalRecord, task: Wire.Task | undefined}} props */
function RecordRow({ record, task, useSessions }) {
  const { outcome, sessionId, reason } = record;
  const title = useSessions(({ byId }) => byId[sessionId]?.displayTitle) || task?.title || sessionId;
  return h(
    'li',
    null,
    h('span', { className: 'rt-state', 'data-outcome': outcome }, say(OUTCOMES[outcome])),
    h('span', null, say(reason)),
    timeOf(record),
    h(
      'p',
      null,
      task?.parentId ? `${title} · ${say(REPORT.subagentOf, { title: task.parentTitle || task.parentId })}` : title,
    ),
  );
}

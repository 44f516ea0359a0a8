// One task of the report. A click anywhere on it opens its session.
import { createElement as h } from 'react';
import { REPORT, TASK_STATES } from '../../lib/page.js';
import { UNIT_MS, duration, moment } from '../time.js';
import { paragraph, say } from '../words.js';

/** @param {ReportProps & {task: Wire.Task}} props */
export function TaskRow({ task, useSessions, openSession }) {
  const { sessionId, parentId, state, why, advice, resetAt, rescues, waitedS } = task;
  // DSH's list has a new name sooner than the log, and knows which sessions this page can open.
  const listedTitle = useSessions(({ byId }) => byId[sessionId]?.displayTitle);
  const parentTitle = useSessions(({ byId }) => byId[parentId ?? '']?.displayTitle);
  const title = listedTitle || task.title || say(REPORT.untitled);
  const target = listedTitle === undefined ? parentTitle !== undefined && parentId : sessionId;
  const about = [
    parentId && say(REPORT.subagentOf, { title: parentTitle || task.parentTitle || parentId }),
    task.folder,
    waitedS >= 1 && say(REPORT.waited, { time: roughly(waitedS) }),
  ].filter(Boolean);
  return h(
    'li',
    { 'data-task': sessionId },
    h('span', { className: 'rt-state', 'data-state': state }, say(TASK_STATES[state])),
    target
      ? h('button', { type: 'button', className: 'rt-task-title', onClick: () => openSession(target) }, title)
      : h('span', { className: 'rt-task-title', title: sessionId }, title),
    timeOf(task),
    why && h('p', { className: 'rt-task-why' }, paragraph(say(why), liftsAt(resetAt), advice && say(advice))),
    rescues.map(({ cause, count }) =>
      h(
        'p',
        { key: cause.en },
        say(count > 1 ? REPORT.rescuedTimes : REPORT.rescuedOnce, { count, cause: say(cause) }),
      ),
    ),
    about.length > 0 && h('p', null, about.join(' · ')),
  );
}

/** @param {{at: number}} event */
export function timeOf({ at }) {
  return h('time', null, moment(at));
}

/** @param {number | null} resetAt */
export function liftsAt(resetAt) {
  return resetAt === null ? null : say(REPORT.liftsAt, { time: moment(resetAt) });
}

/** To the second, the minute or the half hour. @param {number} seconds */
function roughly(seconds) {
  const ms = seconds * UNIT_MS.second;
  const step = ms < UNIT_MS.minute ? UNIT_MS.second : ms < 2 * UNIT_MS.hour ? UNIT_MS.minute : UNIT_MS.hour / 2;
  return duration(Math.round(ms / step) * step);
}

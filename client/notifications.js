// Browser notifications. One tab listens for all of them, and only while a session is at work.
import { COMPOSER, OUTCOMES, PACKAGE } from '../lib/page.js';
import { activityIn } from './rounds.js';
import { BREATHER_MS, ask, sleep, start } from './route.js';
import { settings } from './settings.js';
import { follow } from './store.js';
import { moment } from './time.js';
import { paragraph, say } from './words.js';

/** Browsers offer notifications and locks only to HTTPS and localhost. */
export function permission() {
  return isSecureContext && 'Notification' in window ? Notification.permission : 'denied';
}

/** @param {PageContext} ctx */
export function notifyWhileEnabled(ctx) {
  /** @type {(() => void) | undefined} */
  let resign;
  const unfollow = follow(settings, ({ browserNotifications }) => {
    if (browserNotifications && isSecureContext) {
      resign ??= start((signal) => navigator.locks.request(PACKAGE, () => listen(ctx, signal)));
    } else {
      resign?.();
      resign = undefined;
    }
  });
  return () => {
    unfollow();
    resign?.();
  };
}

/**
 * @param {PageContext} ctx
 * @param {AbortSignal} signal
 */
async function listen(ctx, signal) {
  const { list } = ctx.sessions;
  /** By the host's clock. What came before this tab took over is not news. @type {number | undefined} */
  let toldUntil;
  let after = 0;
  while (!signal.aborted) {
    const { lastEndedAt } = activityIn(list.getSnapshot());
    const state = await ask('state', { after }, signal);
    const revision = state?.revision ?? 0;
    if (state) {
      toldUntil ??= state.now;
      for (const notice of state.notices) {
        if (notice.at <= toldUntil) continue;
        toldUntil = notice.at;
        show(ctx, notice);
      }
    }
    if (revision === 0) await sleep(BREATHER_MS);
    // Giving up is recorded just after a session stops, so it takes a poll without news to be sure of quiet.
    if (after === 0 || revision === after) await untilActive(list, lastEndedAt, signal);
    after = revision;
  }
}

/**
 * @param {Observable<SessionList>} list
 * @param {number} quietSince
 * @param {AbortSignal} signal
 */
async function untilActive(list, quietSince, signal) {
  function isActive() {
    const { running, lastEndedAt } = activityIn(list.getSnapshot());
    return running > 0 || lastEndedAt > quietSince;
  }
  if (signal.aborted || isActive()) return;
  await new Promise((resolve) => {
    const unsubscribe = list.subscribe(() => isActive() && finish());
    signal.addEventListener('abort', finish);
    function finish() {
      unsubscribe();
      signal.removeEventListener('abort', finish);
      resolve(null);
    }
  });
}

/**
 * @param {PageContext} ctx
 * @param {JournalRecord} record
 */
function show(ctx, { outcome, sessionId, reason, resetAt }) {
  if (permission() !== 'granted') return;
  const title = [say(OUTCOMES[outcome]), ctx.sessions.list.getSnapshot().byId[sessionId]?.displayTitle];
  const body = paragraph(say(reason), resetAt === null ? null : say(COMPOSER.liftsAt, { time: moment(resetAt) }));
  new Notification(title.filter(Boolean).join(' · '), { body }).onclick = () => {
    window.focus();
    ctx.get('uiWorkspace')?.openSession(sessionId);
  };
}

// Browser notifications. One tab listens for all of them, and only while a session is at work.
import { OUTCOMES, PACKAGE } from '../lib/page.js';
import { liftsAt } from './card/task-row.js';
import { activityIn } from './turns.js';
import { BREATHER_MS, ask, connection, sleep, start } from './route.js';
import { settings } from './settings.js';
import { follow } from './store.js';
import { paragraph, say } from './words.js';

/** The time of the latest record that any tab has shown, by DSH's clock. It outlasts a restart and a reload. */
const SHOWN_UNTIL = `${PACKAGE}.notifiedUntil`;

/** Browsers offer notifications and locks only to HTTPS and localhost. */
export function permission() {
  return isSecureContext && 'Notification' in window ? Notification.permission : 'denied';
}

/** @param {PageContext} ctx */
export function notifyWhileEnabled(ctx) {
  // A restart of DSH closes the context, and reading a service from it then throws.
  const { list } = ctx.sessions;
  const show = (/** @type {Wire.JournalRecord} */ record) =>
    notify(record, list, () => ctx.get('uiWorkspace')?.openSession(record.sessionId));
  /** @type {(() => void) | undefined} */
  let stop;
  const unfollow = follow(settings, ({ browserNotifications }) => {
    if (browserNotifications && isSecureContext) {
      stop ??= start((signal) =>
        navigator.locks
          .request(PACKAGE, { signal }, () => listen(list, show, signal))
          .catch((error) => {
            if (!signal.aborted) throw error;
          }),
      );
    } else {
      stop?.();
      stop = undefined;
    }
  });
  return () => {
    unfollow();
    stop?.();
  };
}

/**
 * @param {Observable<SessionList>} list
 * @param {(record: Wire.JournalRecord) => void} show
 * @param {AbortSignal} signal
 */
async function listen(list, show, signal) {
  let after = 0;
  while (!signal.aborted) {
    const [{ lastEndedAt }, connectionCount] = [activityIn(list.getSnapshot()), connection.getSnapshot()];
    const revision = await ask('news', { after }, signal);
    const since = Number(localStorage.getItem(SHOWN_UNTIL)) || null;
    const notices = revision && (await ask('notices', { since }, signal));
    if (!notices) {
      after = 0;
      await sleep(BREATHER_MS);
      continue;
    }
    localStorage.setItem(SHOWN_UNTIL, String(notices.until));
    notices.records.forEach(show);
    // Giving up is recorded just after a session stops, so it takes a poll without news to be sure of quiet.
    if (revision === after) {
      await until([list, connection], signal, () => {
        const activity = activityIn(list.getSnapshot());
        return activity.running > 0 || activity.lastEndedAt > lastEndedAt || connection.getSnapshot() > connectionCount;
      });
    }
    after = revision;
  }
}

/**
 * @param {Observable<unknown>[]} sources whose changes may make it true
 * @param {AbortSignal} signal
 * @param {() => boolean} isTrue
 */
async function until(sources, signal, isTrue) {
  if (signal.aborted || isTrue()) return;
  await new Promise((resolve) => {
    const subscriptions = sources.map((source) => source.subscribe(() => isTrue() && finish()));
    signal.addEventListener('abort', finish);
    function finish() {
      for (const unsubscribe of subscriptions) unsubscribe();
      signal.removeEventListener('abort', finish);
      resolve(null);
    }
  });
}

/**
 * @param {Wire.JournalRecord} record
 * @param {Observable<SessionList>} list
 * @param {() => void} openSession
 */
function notify({ at, outcome, sessionId, reason, resetAt }, list, openSession) {
  if (permission() !== 'granted') return;
  const title = [say(OUTCOMES[outcome]), list.getSnapshot().byId[sessionId]?.displayTitle];
  const options = { body: paragraph(say(reason), liftsAt(resetAt)), tag: `${sessionId}@${at}` };
  new Notification(title.filter(Boolean).join(' · '), options).onclick = () => {
    window.focus();
    openSession();
  };
}

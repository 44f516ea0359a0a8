// Brings the page back after DSH restarts.
//
// A restarted DSH reports all of its page's modules as changed. The page replaces them one by one while it is
// showing, and its rendering dies of that. A reload mends it, and DSH keeps the text of each draft across one.
import { BREATHER_MS, ask, sleep } from './route.js';

/** This plugin is unloaded along with the rest, and may be so before the page goes blank. */
const WATCH_AFTER_UNLOAD_MS = 30_000;

export function reloadWhenBlank() {
  const root = document.getElementById('root');
  if (!root) return () => {};
  const observer = new MutationObserver(async () => {
    while (!root.firstChild) {
      const uptime = await ask('uptime', {});
      if (uptime) return reloadIfOlder(uptime.seconds);
      await sleep(BREATHER_MS);
    }
  });
  observer.observe(root, { childList: true });
  return () => void setTimeout(() => observer.disconnect(), WATCH_AFTER_UNLOAD_MS);
}

/** A page that this DSH served is blank for another reason, and would reload without end. @param {number} uptimeS */
function reloadIfOlder(uptimeS) {
  if (Date.now() - performance.timeOrigin > uptimeS * 1000) location.reload();
}

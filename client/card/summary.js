// The settings, said in one sentence.
import { SUMMARY } from '../../lib/page.js';
import { duration } from '../time.js';
import { say } from '../words.js';

/** @param {Values} values */
export function summarise(values) {
  if (values.paused) return say(SUMMARY.paused);
  const continuesFailures = values.liveWatch || (values.autoContinue && values.onError);
  return say(SUMMARY.sentence, {
    retry: retrying(values),
    output: say(values.keepAliveOnMaxTokens ? SUMMARY.outputOn : SUMMARY.outputOff),
    ended: say(continuesFailures ? SUMMARY.endedOn : SUMMARY.endedOff),
    restart: say(values.resumeOnBoot ? SUMMARY.restartOn : SUMMARY.restartOff),
  });
}

/** @param {Values} values */
function retrying({ retryFailedRequests, maxRequestRetries, retryForever, outageWaitMs }) {
  if (!retryFailedRequests || maxRequestRetries === 0) return say(SUMMARY.retryOff);
  if (retryForever) return say(SUMMARY.retryForever);
  if (outageWaitMs > 0) return say(SUMMARY.retryByTime, { time: duration(outageWaitMs) });
  return say(SUMMARY.retryByCount, { count: maxRequestRetries });
}

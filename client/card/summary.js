// The settings, said in a sentence or two.
import { SUMMARY } from '../../lib/page.js';
import { duration } from '../time.js';
import { paragraph, say } from '../words.js';

/**
 * @param {Values} values
 * @param {string | undefined} targetTitle of the session that `targetSessionId` names, if there is one
 */
export function summarise(values, targetTitle) {
  if (values.paused) return say(SUMMARY.paused);
  const targetsNothing = values.targetSessionId !== '' && targetTitle === undefined;
  const continuesFailures = (values.liveWatch && !targetsNothing) || (values.autoContinue && values.onError);
  return paragraph(
    say(SUMMARY.sentence, {
      retry: retrying(values),
      output: say(values.keepAliveOnMaxTokens ? SUMMARY.outputOn : SUMMARY.outputOff),
      ended: say(continuesFailures ? SUMMARY.endedOn : SUMMARY.endedOff),
      restart: say(values.resumeOnBoot && !targetsNothing ? SUMMARY.restartOn : SUMMARY.restartOff),
    }),
    values.fallbackModels.length > 0 ? say(SUMMARY.spare) : null,
    targetsNothing ? say(SUMMARY.noSuchSession) : null,
    targetTitle === undefined ? null : say(SUMMARY.onlySession, { title: targetTitle }),
  );
}

/** @param {Values} values */
function retrying({ retryFailedRequests, maxRequestRetries, retryForever, outageWaitMs }) {
  if (!retryFailedRequests || maxRequestRetries === 0) return say(SUMMARY.retryOff);
  if (retryForever) return say(SUMMARY.retryForever);
  if (outageWaitMs > 0) return say(SUMMARY.retryByTime, { time: duration(outageWaitMs) });
  return say(SUMMARY.retryByCount, { count: maxRequestRetries });
}

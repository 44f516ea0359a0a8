// A reply that has gone silent: tells the worker, and ends the request when told to, or at Retry now.
import { RETRIED_BY_HAND, SILENCE_NOTICE_MS, SILENCE_NOTICE_SHARE, STALL_CODE } from '../../lib/contract.js';
import { describeSession } from '../dsh/facts.js';

/** @type {(door: Door, rescue: Rescue) => Parts['stalls']} */
export function watchStalls(door, { worker, replies, settings, record }) {
  /** By step. @type {WeakMap<object, {stalls: number, stalledS: number}>} */
  const tallies = new WeakMap();
  /** The longest silence that was followed by more output, by `pauseKey`. @type {Map<string, number>} */
  const pauses = new Map();
  /** By session id. @type {Map<string, WatchedReply>} */
  const silent = new Map();

  /** @param {WatchedReply} reply */
  const pauseKey = (reply) => `${reply.session.route} ${reply.isMidText}`;

  /**
   * @param {WatchedReply} reply
   * @param {boolean} hasTimedOut
   * @param {AbortSignal} signal
   */
  async function decide(reply, hasTimedOut, signal) {
    const { session, step, isMidText } = reply;
    const { stalls, stalledS } = tallies.get(step) ?? { stalls: 0, stalledS: 0 };
    const silence = {
      session: describeSession(door, session),
      route: session.route,
      silentS: reply.silentMs / 1000,
      longestPauseS: pauses.get(pauseKey(reply)),
      isMidText,
      hasTimedOut,
      stalls,
      stalledS,
    };
    const decision = await worker.hold('silence', { silence }, signal);
    if (signal.aborted || (decision?.action !== 'ask-again' && decision?.action !== 'end-turn')) return;
    const next = decision.action === 'ask-again' ? 'recover' : 'end-turn';
    if (!reply.drop({ ...decision, code: STALL_CODE, next })) return;
    tallies.set(step, { stalls: stalls + 1, stalledS: stalledS + reply.silentMs / 1000 });
    if (next === 'recover') record(session, decision.reason);
  }

  replies.add(door, (reply) => {
    const { stallTimeoutMs, paused } = settings();
    if (paused) return undefined;
    const noticeMs = Math.min(SILENCE_NOTICE_MS, Number(stallTimeoutMs) * SILENCE_NOTICE_SHARE || Infinity);
    /** @type {AbortController | undefined} */
    let question;
    /** @type {NodeJS.Timeout | undefined} */
    let timer;
    /** Nothing clears it after an unload, so it must not keep DSH from quitting. @param {number} ms */
    const lookAfter = (ms) => void (timer = setTimeout(look, ms).unref());

    // One timer that looks now and then costs less than one that every token resets.
    const look = door.guarded(async () => {
      if (reply.silentMs < noticeMs) return lookAfter(noticeMs - reply.silentMs);
      reply.onNextOutput(resume);
      silent.set(reply.session.id, reply);
      question = new AbortController();
      await decide(reply, false, question.signal);
    });
    const resume = door.guarded((/** @type {boolean} */ goesOn) => {
      if (goesOn) pauses.set(pauseKey(reply), Math.max(reply.silentMs / 1000, pauses.get(pauseKey(reply)) ?? 0));
      stop();
      lookAfter(noticeMs);
    });
    const stop = () => {
      clearTimeout(timer);
      question?.abort();
      silent.delete(reply.session.id);
    };
    lookAfter(noticeMs);

    return {
      async onEnd({ hasTimedOut }) {
        stop();
        if (hasTimedOut) await decide(reply, true, reply.signal);
      },
      onClose: stop,
    };
  });

  return {
    retryNow: (sessionId) =>
      silent.get(sessionId)?.drop({ code: STALL_CODE, reason: RETRIED_BY_HAND, next: 'resend' }) ?? false,
  };
}

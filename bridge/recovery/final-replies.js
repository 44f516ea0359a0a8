// A reply that would end the turn as complete, but is a tool call written as text, or a stream that was dropped.
import { CALL_MARKUP_PATTERN, DANGLING_END_PATTERN, FENCE_LINE_PATTERN, TEXT_CALL_CODE } from '../../lib/contract.js';
import { describeSession, tailOf } from '../dsh/facts.js';
import { piecesAskedFor } from '../dsh/pieces.js';
import { steer } from '../dsh/steer.js';

const CALL_MARKUP = new RegExp(CALL_MARKUP_PATTERN);
const FENCE_LINES = new RegExp(FENCE_LINE_PATTERN, 'gm');
const DANGLING_END = new RegExp(DANGLING_END_PATTERN);

/** @type {(door: Door, rescue: Rescue) => void} */
export function watchFinalReplies(door, { worker, replies, isOn, record }) {
  /** By step. @type {WeakMap<object, number>} */
  const dropped = new WeakMap();
  /** By turn. @type {WeakMap<object, number>} */
  const takenForCut = new WeakMap();

  /** @type {(reply: WatchedReply, text: string) => Given.FinalReply} */
  const describe = (reply, text) => ({
    session: describeSession(door, reply.session),
    text,
    tools: reply.offeredTools,
    promptHasMarkup: CALL_MARKUP.test(reply.prompt),
    followsCut: piecesAskedFor(reply.session).text !== '',
    dropped: dropped.get(reply.step),
    takenForCut: takenForCut.get(reply.turn),
  });

  /** @type {(reply: WatchedReply, text: string) => Promise<boolean>} whether it was one */
  async function rescueTextCall(reply, text) {
    if (!CALL_MARKUP.test(text) || !isOn('nudgeEarlyStops')) return false;
    const decision = await worker.ask('markupInReply', { reply: describe(reply, text) }, reply.signal);
    if (!decision || decision.action === 'let-be' || reply.signal.aborted) return false;
    if (decision.action === 'end-turn') {
      // The reply stays for the user to read, so it takes one more step to fail the turn.
      replies.failNextRequest(reply.session, TEXT_CALL_CODE, decision.reason);
      steer(reply.session, decision.reason.en, decision.reason.en);
    } else if (reply.drop({ ...decision, code: TEXT_CALL_CODE, next: 'resend' })) {
      dropped.set(reply.step, (dropped.get(reply.step) ?? 0) + 1);
      record(reply.session, decision.reason);
    }
    return true;
  }

  /** @type {(reply: WatchedReply, text: string) => Promise<void>} */
  async function rescueDroppedStream(reply, text) {
    const mayBeUnfinished = (text.match(FENCE_LINES) ?? []).length % 2 || DANGLING_END.test(tailOf(text.trimEnd()));
    if (!mayBeUnfinished || !isOn('keepAliveOnMaxTokens')) return;
    const decision = await worker.ask('unfinishedReply', { reply: describe(reply, text) }, reply.signal);
    if (decision?.action !== 'treat-as-cut' || reply.signal.aborted) return;
    reply.markAsCut();
    takenForCut.set(reply.turn, (takenForCut.get(reply.turn) ?? 0) + 1);
    record(reply.session, decision.reason);
  }

  replies.add(door, (reply) => ({
    async onEnd({ isFinal, text }) {
      if (isFinal && !(await rescueTextCall(reply, text))) await rescueDroppedStream(reply, text);
    },
  }));
}

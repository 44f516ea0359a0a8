// A tool call written as text: drops the reply and asks for a real call, or ends the turn.
import { TEXT_CALL_CODE } from '../../lib/contract.js';
import { steer } from '../dsh/steer.js';
import { CALL_MARKUP, describeFinalReply } from './final-reply.js';

/** @type {(door: Door, rescue: Rescue) => void} */
export function watchTextCalls(door, { worker, replies, isOn, record }) {
  /** By step. @type {WeakMap<object, number>} */
  const dropped = new WeakMap();

  replies.add(door, (reply) => ({
    async onEnd(end) {
      if (!end.isFinal || !CALL_MARKUP.test(end.text) || !isOn('nudgeEarlyStops')) return;
      const { session, step, signal } = reply;
      const facts = { ...describeFinalReply(door, reply, end.text), dropped: dropped.get(step) ?? 0 };
      const decision = await worker.ask('markupInReply', { reply: facts }, signal);
      if (!decision || decision.action === 'let-be' || signal.aborted) return;
      if (decision.action === 'end-turn') {
        // The reply stays for the user to read, so it takes one more step to fail the turn.
        replies.failNextRequest(session, TEXT_CALL_CODE, decision.reason);
        steer(session, decision.reason.en, decision.reason.en);
        end.isFinal = false;
      } else if (reply.drop({ ...decision, code: TEXT_CALL_CODE, next: 'resend' })) {
        dropped.set(step, facts.dropped + 1);
        record(session, decision.reason);
      }
    },
  }));
}

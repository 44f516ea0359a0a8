// A dropped stream that a gateway has passed on as complete: hands it to tier 2 as a cut.
import { DANGLING_END_PATTERN, FENCE_LINE_PATTERN } from '../../lib/contract.js';
import { tailOf } from '../dsh/facts.js';
import { describeFinalReply } from './final-reply.js';

const FENCE_LINES = new RegExp(FENCE_LINE_PATTERN, 'gm');
const DANGLING_END = new RegExp(DANGLING_END_PATTERN);

/** @type {(door: Door, rescue: Rescue) => void} */
export function watchDroppedStreams(door, { worker, replies, isOn, record }) {
  /** By turn. @type {WeakMap<object, number>} */
  const takenForCut = new WeakMap();

  replies.add(door, (reply) => ({
    async onEnd(end) {
      if (!end.isFinal || !mayBeUnfinished(end.text) || !isOn('keepAliveOnMaxTokens')) return;
      const facts = { ...describeFinalReply(door, reply, end.text), takenForCut: takenForCut.get(reply.turn) ?? 0 };
      const decision = await worker.ask('unfinishedReply', { reply: facts }, reply.signal);
      if (decision?.action !== 'treat-as-cut' || reply.signal.aborted) return;
      Object.assign(end, { isCut: true, isFinal: false });
      takenForCut.set(reply.turn, facts.takenForCut + 1);
      record(reply.session, decision.reason);
    },
  }));
}

/** @param {string} text */
function mayBeUnfinished(text) {
  return (text.match(FENCE_LINES) ?? []).length % 2 === 1 || DANGLING_END.test(tailOf(text.trimEnd()));
}

// A reply that repeats itself: sends the worker samples of it, and drops it when told to.
import { LOOP_UNANSWERED_SAMPLES, REPLY_LOOP_CODE } from '../../lib/contract.js';
import { describeSession } from '../dsh/facts.js';
import { piecesAskedFor } from '../dsh/pieces.js';
import { Sampler } from './sampler.js';

/** @type {(door: Door, rescue: Rescue) => void} */
export function watchLoops(door, { worker, replies, isOn, record }) {
  /** By step. @type {WeakMap<object, number>} */
  const dropped = new WeakMap();

  replies.add(door, (reply) => {
    if (!isOn('stopLoops')) return undefined;
    // A piece may go on inside a code fence that an earlier one opened.
    const earlier = piecesAskedFor(reply.session).text;
    const samplers = { text: new Sampler(earlier), reasoning: new Sampler(), 'tool-call': new Sampler() };
    /** @type {BlockKind} */
    let latest = 'text';
    let unanswered = 0;

    const show = door.guarded(async (/** @type {BlockKind} */ kind, /** @type {string} */ text) => {
      const before = dropped.get(reply.step) ?? 0;
      const sample = { session: describeSession(door, reply.session), kind, text, dropped: before };
      unanswered++;
      const decision = await worker.ask('replySample', { sample }, reply.signal);
      unanswered--;
      if (decision?.action !== 'ask-again') return;
      if (!reply.drop({ ...decision, code: REPLY_LOOP_CODE, next: 'resend' })) return;
      dropped.set(reply.step, before + 1);
      record(reply.session, decision.reason);
    });

    return {
      onText(kind, text) {
        latest = kind;
        const sample = samplers[kind].add(text);
        if (sample && unanswered < LOOP_UNANSWERED_SAMPLES) void show(kind, sample);
      },
      // A loop that outruns a starting worker must not pass for an answer. At a cut, tier 2 waits for it anyway.
      async onEnd({ isCut, isFinal }) {
        const sample = (isCut || (isFinal && unanswered > 0)) && samplers[latest].sample();
        if (sample) await show(latest, sample);
      },
    };
  });
}

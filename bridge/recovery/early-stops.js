// A turn that stops with a todo in progress: nudges it, and gives its answer back if that brings no more work.
import { NO_MORE_WORK, NO_MORE_WORK_CODE } from '../../lib/contract.js';
import { describeSession } from '../dsh/facts.js';
import { repeatAnswer } from '../dsh/repeat-answer.js';
import { steer } from '../dsh/steer.js';
import { describeDrivers, hasInput, onTurnStopping } from '../dsh/steps.js';

/**
 * The latest nudge.
 * @typedef {object} Nudge
 * @property {Work['answer']} answer what the turn had ended on, until another reply has been judged
 * @property {number} calls made before it
 * @property {number} completedTodos
 * @property {number} count of nudges with that many todos completed
 */

/** @type {(door: Door, rescue: Rescue) => void} */
export function watchEarlyStops(door, { worker, replies, workOf, isOn, record }) {
  /** @type {WeakMap<Work, Nudge>} */
  const nudges = new WeakMap();

  onTurnStopping(door, async (session, signal) => {
    const work = workOf(session);
    const { answer, todos, calls } = work;
    if (!answer || !todos.some(({ status }) => status === 'in_progress') || !isOn('nudgeEarlyStops')) return;
    const last = nudges.get(work);
    const completedTodos = todos.filter(({ status }) => status === 'completed').length;
    const count = last && completedTodos <= last.completedTodos ? last.count : 0;
    const stopping = {
      session: describeSession(door, session),
      text: answer.text,
      calls: calls.map(withoutArguments),
      callsAtNudge: last?.calls,
      nudges: count,
      completedTodos,
      ...describeDrivers(door, session),
    };
    const decision = await worker.ask('stopping', { stopping }, signal);
    if (decision?.action !== 'remind' || signal.aborted || hasInput(session)) return;
    if (!steer(session, decision.instruction, decision.reason.en)) return;
    nudges.set(work, { answer, calls: calls.length, completedTodos, count: count + 1 });
    record(session, decision.reason);
  });

  replies.add(door, (reply) => {
    const work = workOf(reply.session);
    const nudge = nudges.get(work);
    const answer = nudge?.answer;
    if (!answer) return undefined;
    return {
      async onEnd({ isFinal, isCut, text, failure }) {
        // What runs to the output limit is work.
        if (isCut) nudge.answer = undefined;
        if (!isFinal && !failure) return;
        const nudged = { text, failure, calls: work.calls.slice(nudge.calls).map(withoutArguments) };
        const kept = await worker.ask('nudgedReply', { answer: answer.text, reply: nudged }, reply.signal);
        if (isFinal || kept) nudge.answer = undefined;
        if (!kept || !reply.drop({ code: NO_MORE_WORK_CODE, reason: NO_MORE_WORK, next: 'resend' })) return;
        replies.answerNextRequest(reply.session, () => repeatAnswer(reply, work, answer, kept));
      },
    };
  });
}

/** @param {WorkCall} call */
function withoutArguments(call) {
  return { ...call, arguments: '' };
}

// A turn that repeats its tool calls: shows the worker the latest steps, and warns the model or ends the turn.
import {
  CALL_ARGUMENT_CHARS,
  TOOL_LOOP_CODE,
  TOOL_LOOP_FIRST_LOOK_STEPS,
  TOOL_LOOP_LONGEST_CYCLE,
  TOOL_LOOP_SAMPLE_STEPS,
} from '../../lib/contract.js';
import { describeSession } from '../dsh/facts.js';
import { beforeStep } from '../dsh/steps.js';

/**
 * @typedef {object} History
 * @property {(Given.ToolStep & {key: string})[]} steps the latest that called tools
 * @property {number} seenCalls
 * @property {number} repeats steps in a row that each repeat one of the few before
 * @property {boolean} wasReminded since the latest step
 */

/** @type {(door: Door, rescue: Rescue) => void} */
export function watchToolLoops(door, { worker, replies, workOf, isOn, record }) {
  /** @type {WeakMap<Work, History>} */
  const histories = new WeakMap();

  beforeStep(door, async (session, signal) => {
    const work = workOf(session);
    const history = histories.get(work) ?? { steps: [], seenCalls: 0, repeats: 0, wasReminded: false };
    histories.set(work, history);
    if (work.calls.length === history.seenCalls) return undefined;
    addStep(history, work.calls.slice(history.seenCalls));
    if (history.repeats < TOOL_LOOP_FIRST_LOOK_STEPS || !isOn('stopLoops')) return undefined;

    const repeated = { session: describeSession(door, session), steps: history.steps };
    const decision = await worker.ask('repeatedSteps', { repeated }, signal);
    if (signal.aborted) return undefined;
    if (decision?.action === 'end-turn') replies.failNextRequest(session, TOOL_LOOP_CODE, decision.reason);
    if (decision?.action !== 'remind') return undefined;
    history.wasReminded = true;
    record(session, decision.reason);
    return decision;
  });
}

/**
 * @param {History} history
 * @param {WorkCall[]} made
 */
function addStep(history, made) {
  const calls = made.map((call) => ({ ...call, arguments: call.arguments.slice(0, CALL_ARGUMENT_CHARS) }));
  const key = String(calls.map(({ digest }) => digest).sort());
  const isRepeat = history.steps.slice(-TOOL_LOOP_LONGEST_CYCLE).some((step) => step.key === key);
  history.repeats = isRepeat ? history.repeats + 1 : 0;
  history.steps = [...history.steps, { key, calls, followsReminder: history.wasReminded }].slice(
    -TOOL_LOOP_SAMPLE_STEPS,
  );
  history.seenCalls += calls.length;
  history.wasReminded = false;
}

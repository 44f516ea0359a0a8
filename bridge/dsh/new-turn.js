// Opens a turn of the plugin's own, and offers the command that asks for one.
import { unlessClosing } from './closing.js';
import { notice } from './messages.js';
import { dropStaleInstructions, putBackUnlogged } from './prompts.js';
import { Session } from './session.js';

/**
 * Sends a continuation ahead of whatever is queued.
 * @param {Door} door
 * @param {Session} session
 * @param {Wire.Continue} decision
 * @param {Wire.IdleAnswer} answer
 * @returns {boolean} false if the agent is being disposed
 */
export function openTurn(door, session, { instruction, trigger }, { summary, streak, rearmsGoal, hasNews }) {
  const { agent } = session;
  const { inbox } = agent;
  const plain = notice(instruction, summary, trigger);
  const message = { ...plain, source: { ...plain.source, streak } };
  return unlessClosing(() => {
    dropStaleInstructions(session);
    const needsMessage = !putBackUnlogged(session) || hasNews;
    // A goal opens its own turn, in which alone the model may complete it, so our message rides along.
    if (rearmsGoal && rearmGoal(door, agent) && !inbox.hasPending && door.mode === 'interactive') {
      agent.inject(message);
      return;
    }
    // Only a follow-up wakes the agent, and it joins the end of the queue. Moving it leaves the prompts untouched.
    agent.followup(message);
    if (needsMessage && inbox.nextTurn.length === 1) return;
    inbox.remove(message.id);
    if (needsMessage) inbox.prepend('next-turn', message);
  });
}

/**
 * @param {Door} door
 * @param {{name: string, description: string}} command
 * @param {(session: Session) => Promise<string | undefined>} run resolves to the reason if it refuses
 */
export function serveCommand(door, command, run) {
  door.withServices(['commands'], ({ ctx }) =>
    ctx.commands.register({
      ...command,
      async handler({ agent }) {
        const refusal = await run(Session.of(agent));
        return refusal === undefined ? { kind: 'success' } : { kind: 'error', text: refusal };
      },
    }),
  );
}

/**
 * @param {Door} door
 * @param {Agent} agent
 */
function rearmGoal({ ctx }, agent) {
  const goals = ctx.get('goals');
  const goal = goals?.get(agent);
  // DSH refuses one that the human has changed while the worker was deciding.
  if (goal?.phase !== 'active' || goal.activation === 'armed') return false;
  goals?.resume(agent, { id: goal.id, revision: goal.revision });
  return true;
}

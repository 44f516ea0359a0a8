// Keeps what DSH loses when it goes down: that it was Ctrl+C, a Stop that has not reached the log, and queued prompts.
import { INTERRUPTED_ENDINGS } from '../../lib/contract.js';
import { onIdle } from '../dsh/agents.js';
import { flush, onOpened, onShutdown, onTurnStopped, openSessions } from '../dsh/lifecycle.js';
import { isAmong, turnsOf } from '../dsh/projection.js';
import { dropStaleInstructions, pendingPrompts, putBack, putBackUnlogged } from '../dsh/prompts.js';

/** @typedef {import('./continuation.js').Continuations} Continuations */

/**
 * @param {Door} door
 * @param {Continuations} continuations
 */
export function noteCtrlC(door, continuations) {
  onShutdown(door, (isCtrlC) => {
    for (const session of isCtrlC ? openSessions(door) : []) {
      const isBusy = session.isRunning || continuations.isPending(session.id);
      if (isBusy) continuations.notes.amend(session, { ctrlCAt: Date.now() / 1000 });
    }
  });
}

/**
 * @param {Door} door
 * @param {Continuations} continuations
 */
export function outliveShutdown(door, { notes }) {
  let isGoingDown = false;
  door.onUnload(() => (isGoingDown = true));

  onShutdown(door, () => {
    isGoingDown = true;
    for (const session of openSessions(door)) {
      const inputs = pendingPrompts(session);
      if (inputs.length > 0) notes.amend(session, { inputs });
    }
  });

  onTurnStopped(door, (session) => isGoingDown || notes.amend(session, { isStopped: true }));

  onOpened(door, (session) => {
    const { isStopped, inputs = [] } = notes.read(session);
    // A note on a turn that never reached the disk must be gone before another turn takes that number.
    if (notes.has(session)) notes.amend(session, {});
    dropStaleInstructions(session);
    if (!isStopped && isAmong(turnsOf(session).view.ending, INTERRUPTED_ENDINGS)) putBackUnlogged(session);
    putBack(session, inputs, Infinity);
    void tidy(session);
  });

  /** Takes out of the note whatever the log on disk now says too. */
  const tidy = door.guarded(async (/** @type {Session} */ session) => {
    if (!notes.has(session)) return;
    const { turn, ending } = turnsOf(session).view;
    if (!(await flush(door, session)) || isGoingDown || turnsOf(session).view.turn !== turn) return;
    notes.amend(session, { inputs: undefined, ...(ending?.abortedBy === 'user' && { isStopped: undefined }) });
  });
  onIdle(door, tidy);
}

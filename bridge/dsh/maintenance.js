// An idle agent's maintenance phase. Only one party can hold it, Stop aborts it, input queues behind it, and
// `dsh headless` waits for it.

/**
 * Holds the agent at once if it is free. DSH itself has it while it opens a session.
 * @param {Session} session
 * @param {(signal: AbortSignal) => Promise<void>} job
 * @returns {Promise<void>} without running the job if a turn got there first, or the agent is being disposed
 */
export async function maintain(session, job) {
  const held = tryToHold(session, job);
  if (held || session.isRunning) return held;
  await session.agent.whenIdle();
  return tryToHold(session, job);
}

/** @param {AbortSignal} signal of a turn, or of maintenance */
export function isStoppedByHuman(signal) {
  return signal.reason?.kind === 'user';
}

/**
 * Lets others, such as `/compact`, do their maintenance inside ours while `wait` lasts. A command asks for the agent
 * in the same tick as it is announced, which leaves no time to hand it over.
 * @template Result
 * @param {Session} session
 * @param {AbortSignal} signal of our maintenance
 * @param {Promise<Result>} wait
 */
export async function shareDuring({ agent }, signal, wait) {
  const runMaintenance = agent.runMaintenance;
  /** @type {Promise<unknown> | undefined} */
  let theirs;
  const share = (/** @type {(signal: AbortSignal) => Promise<unknown>} */ job) => {
    if (theirs) return runMaintenance.call(agent, job);
    const done = (async () => job(signal))();
    theirs = Promise.allSettled([done]).then(() => (theirs = undefined));
    return done;
  };
  Reflect.set(agent, 'runMaintenance', share);
  try {
    return await wait;
  } finally {
    Reflect.set(agent, 'runMaintenance', runMaintenance);
    await theirs;
  }
}

/** @type {(session: Session, job: (signal: AbortSignal) => Promise<void>) => Promise<void> | undefined} */
function tryToHold({ agent }, job) {
  const runMaintenance = agent.runMaintenance.bind(agent);
  try {
    return runMaintenance(job);
  } catch {
    return undefined; // The only way to learn whether an agent is free is to try.
  }
}

// Later releases of DSH refuse input to an agent that is being disposed.

const CLOSED_CODES = ['AGENT_INPUT_CLOSED', 'AGENT_CLOSED'];

/**
 * @param {() => unknown} send calls `followup`, `steer` or `inject`
 * @returns {boolean} false if the agent is being disposed, and took nothing
 */
export function unlessClosing(send) {
  try {
    send();
    return true;
  } catch (error) {
    if (CLOSED_CODES.includes(/** @type {{code: string}} */ (error)?.code)) return false;
    throw error;
  }
}

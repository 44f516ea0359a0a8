// The events in an agent's life that several features follow.
import { isAgentLoopRequest } from '@deepseek-ai/dsh-llm';
import { Session } from './session.js';

/**
 * @param {Door} door
 * @param {(session: Session) => unknown} listener
 */
export function onIdle(door, listener) {
  door.on('agent/status', ({ agent, status }) => status === 'idle' && listener(Session.of(agent)));
}

/**
 * The session whose step this request is. A title or a summary has none.
 * @param {Door} door
 * @param {LlmRequest} request
 */
export function sessionOfRequest(door, request) {
  return isAgentLoopRequest(request) ? door.session(request.sessionId) : undefined;
}

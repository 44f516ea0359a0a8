// Tier 2: keeps a turn going after a cut reply, and joins the pieces into one answer.
//
// This has to happen inside the stream. Once DSH has seen `max-tokens` it sticks to the turn, and every reader
// takes the last message for the answer.
import { Session } from '../dsh/session.js';
import { sessionOfRequest } from '../dsh/agents.js';
import { PRODUCER_KIND, TRIGGERS } from '../../lib/contract.js';
import { describeSession, tailOf } from '../dsh/facts.js';
import { isOutput, newId, notice, textOf } from '../dsh/messages.js';
import { Reply } from '../dsh/reply.js';
import { turnsOf } from '../dsh/projection.js';

/**
 * The pieces of an unfinished answer.
 * @typedef {object} Chain
 * @property {number} turn
 * @property {number} step the one being streamed
 * @property {number} humanInputs
 * @property {Wire.TurnTally} [tally] the worker's count for the whole turn
 * @property {string} text
 * @property {number[]} steps
 * @property {string[]} steerIds
 */

/**
 * @param {Door} door
 * @param {Parts} parts
 */
export function installJoin(door, { worker }) {
  /** @type {WeakMap<Agent, Chain>} */
  const chains = new WeakMap();

  door.aroundStream((request, open) => {
    const session = sessionOfRequest(door, request);
    return session && relay(session.agent, request.signal, open());
  });
  door.on('agent/status', ({ agent, status }) => status === 'idle' && chains.delete(agent));

  /**
   * @param {Agent} agent
   * @param {AbortSignal} signal
   * @param {AsyncIterable<Chunk>} chunks
   */
  async function* relay(agent, signal, chunks) {
    const chain = chainOf(agent);
    const reply = new Reply(chain.text !== '');
    for await (const chunk of chunks) {
      if (chunk.type === 'finish') yield* await finish(agent, signal, chain, reply, chunk);
      else if (reply.passes(chunk)) yield chunk;
    }
    yield* reply.release();
  }

  /** @param {Agent} agent @returns {Chain} */
  function chainOf(agent) {
    const { view, step, humanInputs } = turnsOf(Session.of(agent));
    const chain = chains.get(agent);
    const fresh = { turn: view.turn, step, humanInputs, text: '', steps: [], steerIds: [] };
    if (chain?.turn !== view.turn) return fresh;
    // Once the human has spoken, the next reply answers them and is no piece of the last.
    return chain.humanInputs === humanInputs ? { ...chain, step } : { ...fresh, tally: chain.tally };
  }

  /**
   * @param {Agent} agent
   * @param {AbortSignal} signal
   * @param {Chain} chain
   * @param {Reply} reply
   * @param {Finish} ending
   * @returns {Promise<Chunk[]>} the rest of the stream
   */
  async function finish(agent, signal, chain, reply, ending) {
    const kind = ending.reason.kind;
    if (kind === 'error' || kind === 'aborted') return [...reply.release(), ending];
    const isShort = kind === 'max-tokens' || !reply.blocks().some(isOutput);
    if (!isShort && chain.tally === undefined) return [...reply.release(), ending];

    const answer =
      isShort && !worker.isClosed ? await ask(agent, signal, chain, reply, kind === 'max-tokens') : undefined;
    if (signal.aborted) return [...reply.release(), ending];
    if (answer?.decision.action === 'go-on')
      return goOn(agent, chain, reply, ending, { ...answer, decision: answer.decision });
    if (answer?.decision.failureCode) {
      const failure = { code: answer.decision.failureCode, message: answer.summary };
      return [...reply.release(), { type: 'finish', reason: { kind: 'error', failure } }];
    }

    // Only pieces that end the turn are joined: inside a tool loop, providers check what they sent.
    const goesOnToTools = !isShort && reply.toolNames().length > 0;
    chains.set(agent, { ...chain, text: '', steps: [], steerIds: [] });
    if (goesOnToTools) return [...reply.release(), ending];
    hideFromModel(agent, chain);
    // DSH would call this reply complete, because it was never told of the earlier cut.
    const reason = isShort && chain.tally ? { kind: 'max-tokens' } : ending.reason;
    return reply.joined(chain.text, { ...ending, reason });
  }

  /**
   * @param {Agent} agent
   * @param {AbortSignal} signal
   * @param {Chain} chain
   * @param {Reply} reply
   * @param {boolean} isCut
   * @returns {Promise<Wire.ReplyAnswer | undefined>}
   */
  function ask(agent, signal, chain, reply, isCut) {
    const text = textOf(reply.blocks());
    const soFar = chain.text + text;
    const facts = {
      session: describeSession(door, Session.of(agent)),
      turn: chain.turn,
      isCut,
      hasText: text.trim() !== '',
      toolCalls: reply.toolNames(),
      tail: soFar.trim() === '' ? '' : tailOf(soFar),
      humanIsWaiting: Session.of(agent).isSteered,
      tally: chain.tally,
      followsPiece: chain.steps.length > 0,
    };
    return worker.ask('shortReply', { reply: facts }, signal);
  }

  /**
   * @param {Agent} agent
   * @param {Chain} chain
   * @param {Reply} reply
   * @param {Finish} ending
   * @param {{decision: Wire.GoOn, summary: string}} answer
   */
  function goOn(agent, chain, reply, ending, { decision, summary }) {
    const steer = notice(decision.instruction, summary, TRIGGERS.PIECE);
    const pieces = decision.carriesText
      ? {
          text: chain.text + textOf(reply.blocks()),
          steps: [...chain.steps, chain.step],
          steerIds: [...chain.steerIds, steer.id],
        }
      : { text: '', steps: [], steerIds: [] };
    chains.set(agent, { ...chain, ...pieces, tally: decision.tally });
    agent.steer(steer);
    return reply.withoutToolCalls({ ...ending, reason: { kind: 'stop' } });
  }

  /**
   * The joined answer holds their text, so the earlier pieces and our steers leave the model's context.
   * @param {Agent} agent
   * @param {Chain} chain
   */
  function hideFromModel(agent, { turn, step, steps, steerIds }) {
    if (steps.length === 0) return;
    const { session } = agent;
    for (const seq of [...session.surface.nodes]) {
      const { type, data } = session.eventAt(seq);
      const isPiece = type === 'assistant/message' && data.turn === turn && steps.includes(data.step);
      if (!isPiece && !(type === 'user/message' && steerIds.includes(data.id))) continue;
      const source = { kind: PRODUCER_KIND, ...(isPiece && { joinedStep: data.step }) };
      session.append(
        'developer/message',
        { turn, step, message: { id: newId(), role: 'developer', content: [], source } },
        { surfaceOp: { op: 'replace', startSeq: seq, endSeq: seq }, sourceEventSeqs: [seq] },
      );
    }
  }
}

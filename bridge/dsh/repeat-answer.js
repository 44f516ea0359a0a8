// Makes an earlier answer the turn's last reply again, since every reader takes the last reply for the answer.
import { PRODUCER_KIND } from '../../lib/contract.js';
import { newId } from './messages.js';

/**
 * The answer and all that followed it leave the model's context, so that its reasoning, which a provider may have
 * signed, comes after the same history as before. It must run inside a step.
 * @param {Position} position
 * @param {Work} work
 * @param {Answer} answer
 * @param {string} text in place of the answer's own
 * @returns {Chunk[]} a whole stream
 */
export function repeatAnswer({ session: { agent }, turn, step }, work, answer, text) {
  for (const seq of work.seqs.filter((seq) => seq >= answer.seq && agent.session.surface.nodes.includes(seq))) {
    const source = { kind: PRODUCER_KIND, ...(seq === answer.seq && { joinedStep: answer.step }) };
    agent.session.append(
      'developer/message',
      { turn: turn.number, step: step.number, message: { id: newId(), role: 'developer', content: [], source } },
      { surfaceOp: { op: 'replace', startSeq: seq, endSeq: seq }, sourceEventSeqs: [seq] },
    );
  }
  const { content, source } = answer.message;
  const first = content.findIndex(({ type }) => type === 'text');
  const blocks = content.map((block, index) =>
    block.type === 'text' && text !== answer.text ? { ...block, text: index === first ? text : '' } : block,
  );
  const replayState = /** @type {Finish['replayState']} */ (source.replayState);
  return [
    ...blocks.flatMap(
      (block, index) =>
        /** @type {Chunk[]} */ ([
          { type: 'block-start', index, blockType: block.type },
          { type: 'block-end', index, block },
        ]),
    ),
    { type: 'finish', reason: { kind: 'stop' }, ...(replayState && { replayState }) },
  ];
}

// If joining fails between two pieces, the last of them would pass for the whole answer. This goes by the request
// alone, so that it still works then.
import { asksForPiece, SNAPSHOT_KINDS } from './pieces.js';
import { isOurFinish } from './reply.js';

/** Call it before the listener that joins is registered. @param {Door} door */
export function markUnjoinedPieces(door) {
  door.aroundStream((request, open) => {
    /** @type {Message[]} */
    const messages = /** @type {any} */ (request).messages;
    // The messages of a title or a summary need not have a source.
    const last = messages.findLast(({ source }) => !SNAPSHOT_KINDS.includes(source?.kind));
    return last?.source && asksForPiece(last) ? asCutUnlessJoined(open()) : undefined;
  });
}

/** @param {AsyncIterable<Chunk>} chunks */
async function* asCutUnlessJoined(chunks) {
  for await (const chunk of chunks) {
    const isFragment = chunk.type === 'finish' && chunk.reason.kind === 'stop' && !isOurFinish(chunk);
    yield isFragment ? { ...chunk, reason: { kind: 'max-tokens' } } : chunk;
  }
}

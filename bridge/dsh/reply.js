// One streamed reply, with the chunks held back that its ending may still change.
//
// Deltas always pass live. DSH takes a block's content from its `block-end`, so only those are held: of tool
// calls, and of text while earlier pieces wait to be joined to it.

export class Reply {
  #holdsText;
  /** In stream order, which is also the order of the adapter's replay entries. @type {Map<number, Block>} */
  #blocks = new Map();
  /** @type {Set<number>} */
  #held = new Set();

  /** @param {boolean} holdsText */
  constructor(holdsText) {
    this.#holdsText = holdsText;
  }

  /** Takes note of a chunk. @param {Chunk} chunk @returns {boolean} whether to pass it on now */
  passes(chunk) {
    if (chunk.type === 'block-start') this.#blocks.set(chunk.index, { type: chunk.blockType });
    if (chunk.type !== 'block-end') return true;
    this.#blocks.set(chunk.index, chunk.block);
    const isHeld = chunk.block.type === 'tool-call' || (chunk.block.type === 'text' && this.#holdsText);
    if (isHeld) this.#held.add(chunk.index);
    return !isHeld;
  }

  blocks() {
    return [...this.#blocks.values()];
  }

  toolNames() {
    return this.blocks().flatMap((block) => (block.type === 'tool-call' ? [block.name ?? ''] : []));
  }

  /** @returns {Chunk[]} what has been held back */
  release() {
    const ends = [...this.#held].map((index) => ({ type: 'block-end', index, block: this.#blocks.get(index) }));
    this.#held.clear();
    return /** @type {Chunk[]} */ (ends);
  }

  /**
   * The rest of the stream, with every tool call closed as empty text so that none runs.
   * @param {Finish} finish
   */
  withoutToolCalls(finish) {
    const wasCall = this.blocks().map((block) => block.type === 'tool-call');
    for (const [index, block] of this.#blocks) if (block.type === 'tool-call') this.#rewrite(index, '');
    return this.#endWith(finish, (entries) => entries.map((entry, at) => (wasCall[at] ? { type: 'text' } : entry)));
  }

  /**
   * The rest of the stream, with the earlier pieces ahead of this reply's own text.
   * @param {string} earlier
   * @param {Finish} finish
   */
  joined(earlier, finish) {
    if (earlier === '') return [...this.release(), finish];
    const [index, block] = this.#blocks.entries().find(([, { type }]) => type === 'text') ?? [];
    if (index !== undefined) {
      this.#rewrite(index, earlier + (block?.text ?? ''));
      return [...this.release(), finish];
    }
    const added = Math.max(-1, ...this.#blocks.keys()) + 1;
    this.#rewrite(added, earlier);
    const start = /** @type {Chunk} */ ({ type: 'block-start', index: added, blockType: 'text' });
    return [start, ...this.#endWith(finish, (entries) => [...entries, { type: 'text' }])];
  }

  /**
   * @param {number} index
   * @param {string} text
   */
  #rewrite(index, text) {
    this.#blocks.set(index, { type: 'text', text });
    this.#held.add(index);
  }

  /**
   * An adapter drops its replay state unless that has one matching entry for each block.
   * @param {Finish} finish
   * @param {(entries: object[]) => object[]} mend
   */
  #endWith(finish, mend) {
    const { replayState } = finish;
    const mended = replayState?.blocks && { replayState: { ...replayState, blocks: mend(replayState.blocks) } };
    return [...this.release(), { ...finish, ...mended }];
  }
}

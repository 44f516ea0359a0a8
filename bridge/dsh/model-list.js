// A plugin of its own, which `doctor` adds to a DSH that can run nothing. It prints the profile's models and exits.
export const name = 'restart-task-model-list';
export const inject = ['llm'];

/**
 * @param {Context & {llm: ModelCatalog}} ctx
 * @param {{spares: string[]}} config each as `provider/model`
 */
export function apply(ctx, { spares }) {
  ctx.get('appReady')?.onReady(async () => {
    const { llm } = ctx;
    /** @type {Record<string, string[]>} */
    const listed = {};
    for (const { id } of llm.listProviders()) {
      listed[id] = (await llm.listModels(id).catch(() => [])).map((model) => model.id);
    }
    const usable = [];
    for (const spare of spares) {
      const [provider, ...model] = spare.split('/');
      if (await llm.resolveModelInfo(provider, model.join('/')).catch(() => undefined)) usable.push(spare);
    }
    process.stdout.write(`\n${JSON.stringify({ listed, usable })}\n`, () => process.exit(0));
  });
}

/**
 * @typedef {object} ModelCatalog
 * @property {() => {id: string}[]} listProviders
 * @property {(provider: string) => Promise<{id: string}[]>} listModels
 * @property {(provider: string, model: string) => Promise<object>} resolveModelInfo
 */

import { COMMAND, COMMAND_DESCRIPTION } from '../../lib/contract.js';

/**
 * @param {Context} ctx
 * @param {import('./continuation.js').Continuations} continuations
 */
export function registerCommand(ctx, continuations) {
  ctx.commands.register({
    name: COMMAND,
    description: COMMAND_DESCRIPTION,
    async handler({ agent }) {
      const { ok, reason, summary } = await continuations.attend(agent, 'by-hand');
      return ok ? { kind: 'success' } : { kind: 'error', text: summary ?? reason.en };
    },
  });
}

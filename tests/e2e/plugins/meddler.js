// Someone else's plugin: cancels or holds a turn whose prompt asks for it.
import { once } from 'node:events';
import { existsSync } from 'node:fs';

export function apply(ctx) {
  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const said = messages.flatMap(({ content }) => content.map(({ text }) => text)).join(' ');
    const hook = said.match(/cancel by hook (\S+)/)?.[1];
    if (hook) agent.cancel({ kind: 'hook', reason: hook }, { keepInbox: true });
    const latch = said.match(/hold while (\S+)/)?.[1];
    if (latch && existsSync(latch)) await once(signal, 'abort');
    return next();
  });
}

// Someone else's plugin: cancels, fails or holds a turn, or takes DSH down, where a prompt asks for it.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

export function apply(ctx) {
  const cancelled = new WeakSet();
  const failuresLeft = new WeakMap();
  // The way that Desktop quits.
  process.once('SIGUSR2', () => ctx.get('appExit')(0));
  // As running out of memory over a large session would.
  ctx.on('agent/created', ({ agent }) => {
    if (agent.id === process.env.FATAL_SESSION) process.kill(process.pid, 'SIGKILL');
  });
  ctx.on('agent/inbox/inserted', ({ agent, message }) => {
    if (!message.content[0]?.text?.includes('throw once') || agent.status !== 'running') return;
    void ctx
      .get('sessions')
      .flush(agent.session)
      .then(() => Promise.reject(new Error('A fatal bug')));
  });
  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    const said = messages.flatMap(({ content }) => content.map(({ text }) => text)).join(' ');
    const hook = said.match(/cancel by hook (\S+)/)?.[1];
    if (hook && !cancelled.has(agent)) {
      cancelled.add(agent);
      agent.cancel({ kind: 'hook', reason: hook }, { keepInbox: true });
    }
    if (said.includes('after compacting') && !failuresLeft.has(agent)) {
      await ctx.get('agentPresets').serviceFor(agent, 'compaction').compactIfNeeded(agent, 'context-overflow', signal);
    }
    const failures = failuresLeft.get(agent) ?? Number(said.match(/fail (\d+) times/)?.[1]);
    if (failures > 0) {
      failuresLeft.set(agent, failures - 1);
      throw new Error('A bug in another plugin');
    }
    const latch = said.match(/hold while (\S+)/)?.[1];
    if (latch && existsSync(latch)) await once(signal, 'abort');
    const deafness = said.match(/ignore Stop once (\S+) is made/)?.[1];
    if (deafness) await Promise.all([mkdir(deafness), sleep(5000)]);
    return next();
  });
}

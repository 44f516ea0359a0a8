// Takes DSH down at a chosen moment. Each start takes the next of `moments`, and one that finds none left lives.
import { appendFileSync, readFileSync } from 'node:fs';

export const name = 'killer';

export function apply(ctx, { moments, tally }) {
  appendFileSync(tally, '.');
  const die = () => process.kill(process.pid, 'SIGKILL');
  const onEvent = (wanted, act) =>
    ctx.on('session/event', (session, { type }) => type === wanted && !session.header.origin && act(session));
  const onDisk = (session) => ctx.get('sessions').flush(session);
  const whileStreaming = (act) =>
    ctx.on('agent/assistant-stream', ({ frame }) => frame.chunk?.type === 'text-delta' && void act());

  void {
    'at start': die,
    'before the prompt is logged': () => onEvent('turn/start', () => queueMicrotask(die)),
    'before the first step': () =>
      ctx.on('agent/pre-step', async ({ agent }) => onDisk(agent.session).then(die), { prepend: true }),
    'in a reply': () => whileStreaming(die),
    'by an exception': () => whileStreaming(() => setImmediate(() => null.throws)),
    async 'by an exception while a subagent works'() {
      const isWorking = new Promise((resolve) =>
        ctx.on(
          'agent/assistant-stream',
          ({ agent, frame }) => void (agent.session.header.origin && frame.chunk && resolve()),
        ),
      );
      await Promise.all([isWorking, new Promise((resolve) => onEvent('turn/end', resolve))]);
      setImmediate(() => null.throws);
    },
    'before the ending is logged': () => onEvent('turn/end', () => queueMicrotask(die)),
    'before the ending is printed'() {
      const write = process.stdout.write.bind(process.stdout);
      process.stdout.write = (text) => text.includes('"turn_end"') || (text.includes('"final"') ? die() : write(text));
    },
    'after the answer is printed': () => process.on('exit', die),
  }[moments[readFileSync(tally).length - 1]]?.();
}

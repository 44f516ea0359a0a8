// The plugin as DSH loads it. The bridge relays seams to the Python worker and carries out its decisions.
import { dshHomePath } from '@deepseek-ai/dsh-home-paths';
import { ENTRY_ID } from '../lib/contract.js';
import { registerCommand } from './command.js';
import { Config, currentValues } from './config.js';
import { Continuations } from './continuations.js';
import { joinCutReplies } from './pieces.js';
import { Restart } from './restart.js';
import { Retries } from './retries.js';
import { rounds } from './rounds.js';
import { serveRoute } from './route.js';
import { outliveShutdown } from './shutdown.js';
import { Worker } from './worker.js';

export { Config };
export const name = ENTRY_ID;
export const inject = ['agents', 'sessions', 'sessionProjections'];

/**
 * @param {Context} ctx
 * @param {VolatileConfig} config
 */
export function apply(ctx, config) {
  const worker = new Worker(() => ({
    home: dshHomePath(),
    sessions: ctx.get('sessionPersistence')?.root,
    config: currentValues(config),
  }));
  ctx.effect(() => () => worker.close());
  ctx.on('loader/volatile-update', () => worker.tell('configure', { config: currentValues(config) }));

  // Python starts once DSH has, so that the two do not compete for the processor.
  /** @type {Promise<void>} */
  const isUp = new Promise((resolve) => {
    const appReady = ctx.get('appReady');
    if (appReady) ctx.effect(() => appReady.onReady(resolve));
    else resolve();
  });
  void isUp.then(() => worker.start());

  ctx.sessionProjections.register(rounds);
  const retries = new Retries(ctx, worker);
  joinCutReplies(ctx, worker);
  const continuations = new Continuations(ctx, worker);

  ctx.inject(['commands'], (scope) => registerCommand(scope, continuations));
  ctx.inject(['settings'], (scope) => scope.effect(() => scope.settings.configure({ auto: false }, ctx.fiber)));
  const loadedAt = Date.now() / 1000;
  ctx.inject(['connection', 'sessionPersistence'], (web) => {
    // Here work may be waiting, so the worker reads the logs while DSH is still listing them.
    worker.start();
    const restart = new Restart(web, worker, continuations, { loadedAt, isUp });
    web.inject(['sessionController'], (scope) => {
      outliveShutdown(scope, continuations);
      serveRoute(scope, { worker, retries, continuations, restart });
    });
  });
}

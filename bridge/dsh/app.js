// DSH as a whole: its start, its folders and its settings.
export { dshCachePath, dshHomePath } from '@deepseek-ai/dsh-home-paths';

/**
 * @param {Door} door
 * @returns {Promise<void>} resolves once DSH has started
 */
export function whenReady({ ctx }) {
  const appReady = ctx.get('appReady');
  // What throws must do so here, under the guard, and not in a promise that nobody may be waiting for yet.
  /** @type {PromiseWithResolvers<void>} */
  const ready = Promise.withResolvers();
  if (appReady) ctx.effect(() => appReady.onReady(ready.resolve));
  else ready.resolve();
  return ready.promise;
}

/** Where the logs are, if DSH keeps them in files. @param {Door} door */
export function sessionsFolder({ ctx }) {
  return ctx.get('sessionPersistence')?.root;
}

/**
 * @param {Door} door
 * @param {() => void} onChange
 */
export function serveSettings(door, onChange) {
  door.on('loader/volatile-update', onChange);
  // The plugin brings its own card.
  door.withServices(['settings'], ({ ctx }) =>
    ctx.effect(() => ctx.settings.configure({ auto: false }, door.ctx.fiber)),
  );
}

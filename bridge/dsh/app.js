// DSH as a whole: its start, its folders and its settings.
export { dshCachePath, dshHomePath } from '@deepseek-ai/dsh-home-paths';

/**
 * @param {Door} door
 * @returns {Promise<void>} resolves once DSH has started
 */
export function whenReady({ ctx }) {
  const appReady = ctx.get('appReady');
  return appReady ? new Promise((resolve) => ctx.effect(() => appReady.onReady(resolve))) : Promise.resolve();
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

// The environment that the user gave DSH, as opposed to what the project that it was started in has added.
import { dshHomePath } from '@deepseek-ai/dsh-home-paths';
import { scrubbedParentEnv } from '@deepseek-ai/dsh-subprocess';

/**
 * DSH copies the project's `.env` into its own environment, and that file arrives with a clone.
 * @param {Door} door
 * @returns {Environment}
 */
export function environmentOf({ ctx }) {
  const layers = ctx.get('launchEnvironment');
  /** @param {string} name @param {string | undefined} value */
  const fromUser = (name, value) =>
    layers?.get(name)?.source === 'project-env' ? layers.getFrom(name, ['user-env'])?.value : value;
  const get = (/** @type {string} */ name) => fromUser(name, process.env[name]);
  const scrubbed = Object.entries(scrubbedParentEnv()).map(([name, value]) => [name, fromUser(name, value)]);
  const runtimes = [
    // Desktop starts DSH over IPC and names its runtime there. It copies that into the home at first need.
    process.connected ? process.argv[4] : undefined,
    get('DSH_PRIMARY_RUNTIME') ?? get('DSH_BUNDLED_PRIMARY_RUNTIME'),
    dshHomePath('dsh-runtimes', 'dsh-primary-runtime'),
  ];
  return {
    get,
    withoutKeys: Object.fromEntries(scrubbed.filter(([, value]) => value !== undefined)),
    runtimes: runtimes.filter((folder) => folder !== undefined),
  };
}

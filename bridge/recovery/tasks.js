import { serveActions } from '../dsh/route.js';

/** @type {(door: Door, parts: Parts) => void} */
export function installTasks(door, { worker, featuresOff }) {
  serveActions(door, {
    async history(_, signal) {
      const history = worker.health.state === 'ready' ? await worker.ask('history', {}, signal) : undefined;
      return { recent: [], totals: {}, ...history, health: worker.health, featuresOff: featuresOff.sentences };
    },
  });
}

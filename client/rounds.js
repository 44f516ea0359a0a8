// Reading the plugin's projection.
import { PROJECTION_KEY } from '../lib/page.js';

/**
 * @param {SessionSeatProps} props
 * @returns {RoundsView | undefined}
 */
export function useRounds({ useProjection }) {
  return useProjection(PROJECTION_KEY);
}

/**
 * How the last turn ended, if that is one of `endings`.
 * @param {RoundsView | undefined} rounds
 * @param {string[]} endings each as `kind` or `kind/abortedBy`
 */
export function endingAmong(rounds, endings) {
  const ending = rounds?.ending;
  return ending && endings.includes([ending.kind, ending.abortedBy].filter(Boolean).join('/')) ? ending : null;
}

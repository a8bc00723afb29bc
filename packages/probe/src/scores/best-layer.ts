import type { Scores } from './metrics.ts';

/** The layer whose seeds have the best mean on dev, the lowest on a tie. Test scores are not used. */
export function bestLayer(
  probed: readonly { layer: number; runs: readonly { dev: Scores }[] }[],
  metric: keyof Scores,
): number | undefined {
  const scored = probed
    .filter(({ runs }) => runs.every(({ dev }) => dev[metric] !== null))
    .map(({ layer, runs }) => ({
      layer,
      mean: runs.reduce((sum, { dev }) => sum + dev[metric]!, 0) / runs.length,
    }));
  return scored.sort((a, b) => b.mean - a.mean || a.layer - b.layer)[0]?.layer;
}

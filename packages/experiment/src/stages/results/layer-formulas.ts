// What the stage `probe` keeps of each test formula, for intervals and for `compare`.
import { formulaScoresOf, meanOutcome, packScores, sampleEstimate } from '@mathlens/probe/scores';
import type { Example, Outcome } from '@mathlens/probe';
import type { LayerFormulas } from '@mathlens/report/results';
import { isReadable } from '../examples.ts';

/** `bySeed` holds each probe's outcomes on the readable formulas of `test`. */
export function layerFormulas(test: readonly Example[], bySeed: Outcome[][]): LayerFormulas {
  let next = 0;
  const tally = test.map((example) => {
    if (!isReadable(example)) return null;
    const at = next++;
    return meanOutcome(bySeed.map((outcomes) => outcomes[at]!));
  });
  return {
    ...packScores(formulaScoresOf(tally), bySeed.length),
    apartBySeed: bySeed.map(
      (outcomes) => sampleEstimate('apart', formulaScoresOf(outcomes))?.value ?? null,
    ),
  };
}

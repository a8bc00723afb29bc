// A released entry point that knows the five controls by name. `tallyJudge` takes any.
import type { TokenTree } from '@mathlens/corpus';
import { alsoIn, chainTally, type Tally } from '@mathlens/probe/scores';
import { tallyJudge, type TallyJudge } from './results/controls.ts';
import type { Controls, LayerResult } from './results/results.ts';

/** How each test formula fared at a model's best layer, and under each control. */
export interface ModelTallies {
  layer: number;
  tally: Tally;
  embedding: Tally;
  renamed: Tally;
  controlTask: Tally;
  untrained?: { layer: number; layers: LayerResult[]; tally: Tally };
}

export function controlsJudge(
  test: readonly TokenTree[],
): Pick<TallyJudge, 'comparisons'> & { controls(tallies: ModelTallies): Controls } {
  const { controls, comparisons } = tallyJudge(test);
  const chain = chainTally(test);
  return {
    comparisons,
    controls: ({ layer, tally, embedding, renamed, controlTask, untrained }) =>
      controls({
        layer,
        tally,
        against: [
          { name: 'chain', tally: alsoIn(chain, tally) },
          ...(untrained ? [{ name: 'untrained', ...untrained }] : []),
          { name: 'embedding', layer: 0, tally: embedding },
          { name: 'renamed', layer, tally: renamed },
          { name: 'controlTask', layer, tally: controlTask },
        ],
        untrainedLayers: untrained?.layers,
      }),
  };
}

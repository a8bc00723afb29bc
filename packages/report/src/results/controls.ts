import type { TokenTree } from '@mathlens/corpus';
import {
  alsoIn,
  bootstrap,
  breakdown,
  chainTally,
  type BreakdownName,
  type Tally,
} from '@mathlens/probe/scores';
import type { Comparison, Control, ControlName, Controls, LayerResult } from './results.ts';

/** How each test formula fared at a model's best layer, and under each control. */
export interface ModelTallies {
  layer: number;
  tally: Tally;
  embedding: Tally;
  renamed: Tally;
  controlTask: Tally;
  untrained?: { layer: number; layers: LayerResult[]; tally: Tally };
}

export interface ControlsJudge {
  controls(tallies: ModelTallies): Controls;
  /** Every two models, in their order. */
  comparisons(models: readonly { name: string; tally: Tally }[]): Comparison[];
}

/** Turns the tallies of one test set into scores, margins and their intervals. */
export function controlsJudge(test: readonly TokenTree[]): ControlsJudge {
  const { estimate, difference } = bootstrap(test.length);
  const wholeChain = chainTally(test);
  return {
    controls({ layer, tally, embedding, renamed, controlTask, untrained }) {
      const chain = alsoIn(wholeChain, tally);
      const control = (name: ControlName, other: Tally, at?: number): Control => ({
        name,
        layer: at,
        scores: estimate(other),
        margin: difference(tally, other),
      });
      function slices(by: BreakdownName): Controls['breakdowns'][BreakdownName] {
        const [ofChain, ofTwin] = [chain, untrained?.tally ?? []].map(
          (other) => new Map(breakdown(other, test, by).map(({ group, uuas }) => [group, uuas])),
        );
        return breakdown(tally, test, by).map((slice) => ({
          ...slice,
          chain: ofChain!.get(slice.group)!,
          untrained: ofTwin!.get(slice.group) ?? null,
        }));
      }
      return {
        layer,
        scores: estimate(tally),
        against: [
          control('chain', chain),
          ...(untrained ? [control('untrained', untrained.tally, untrained.layer)] : []),
          control('embedding', embedding, 0),
          control('renamed', renamed, layer),
          control('controlTask', controlTask, layer),
        ],
        untrainedLayers: untrained?.layers,
        breakdowns: { length: slices('length'), depth: slices('depth'), edge: slices('edge') },
      };
    },
    comparisons: (models) =>
      models.flatMap((first, at) =>
        models.slice(at + 1).map((second) => ({
          first: first.name,
          second: second.name,
          formulas: alsoIn(first.tally, second.tally).filter(Boolean).length,
          difference: difference(first.tally, second.tally),
        })),
      ),
  };
}

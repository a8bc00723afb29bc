import type { TokenTree } from '@mathlens/corpus';
import {
  alsoIn,
  bootstrap,
  breakdown,
  type BreakdownName,
  type Tally,
} from '@mathlens/probe/scores';
import type { Comparison, ControlName, Controls, LayerResult } from './results.ts';

/** How each test formula fared under one control. */
export interface ControlTally {
  name: ControlName;
  layer?: number;
  tally: Tally;
}

export interface TallyJudge {
  /** `tally` is the model's own, at its best layer. */
  controls(model: {
    layer: number;
    tally: Tally;
    against: readonly ControlTally[];
    untrainedLayers?: LayerResult[];
  }): Controls;
  /** The first tally's scores less the second's, paired by formula. */
  difference(first: Tally, second: Tally): Comparison['difference'];
  /** Every two models, in their order. */
  comparisons(models: readonly { name: string; tally: Tally }[]): Comparison[];
}

/** Turns the tallies of one test set into scores, margins and their intervals. */
export function tallyJudge(test: readonly TokenTree[]): TallyJudge {
  const { estimate, difference } = bootstrap(test.length);
  return {
    controls({ layer, tally, against, untrainedLayers }) {
      // The breakdowns and their plots have a place for just these two controls.
      const baselines = ['chain', 'untrained'].map(
        (name) => against.find((control) => control.name === name)?.tally ?? [],
      );
      function slices(by: BreakdownName): Controls['breakdowns'][BreakdownName] {
        const [ofChain, ofTwin] = baselines.map(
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
        against: against.map((control) => ({
          name: control.name,
          layer: control.layer,
          scores: estimate(control.tally),
          margin: difference(tally, control.tally),
        })),
        untrainedLayers,
        breakdowns: { length: slices('length'), depth: slices('depth'), edge: slices('edge') },
      };
    },
    difference,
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

import type { TokenTree } from '@mathlens/corpus';
import type { ProbeRun } from '@mathlens/probe';
import {
  bootstrap,
  breakdown,
  formulaScoresOf,
  type Bootstrap,
  type BreakdownName,
  type FormulaScores,
  type Tally,
} from '@mathlens/probe/scores';
import type { Comparison, Control, ControlName, Controls, LayerResult } from './results.ts';

/** How each test formula fared under one control. */
export interface ControlTally {
  name: ControlName;
  layer?: number;
  tally: Tally;
  run?: ProbeRun;
  /** The same control on the untrained twin, whose own tally is `own`. */
  untrained?: { layer: number; own: Tally; tally: Tally; run?: ProbeRun };
}

export interface TallyJudge extends Bootstrap {
  /** `tally` is the model's own, at its best layer. */
  controls(model: {
    layer: number;
    tally: Tally;
    against: readonly ControlTally[];
    untrainedLayers?: LayerResult[];
  }): Controls;
  /** Every two models, in their order. */
  comparisons(models: readonly { name: string; tally: Tally | FormulaScores }[]): Comparison[];
}

/** Turns the tallies of one test set into scores, margins and their intervals. */
export function tallyJudge(test: readonly TokenTree[]): TallyJudge {
  const { estimate, difference } = bootstrap(test.length);
  const against = (
    own: Tally,
    { layer, tally, run }: Omit<ControlTally, 'name'>,
  ): Omit<Control, 'name'> => ({
    layer,
    scores: estimate(tally),
    margin: difference(own, tally),
    run,
  });
  return {
    controls({ layer, tally, against: controls, untrainedLayers }) {
      // The breakdowns and their plots have a place for just these two controls.
      const baselines = ['chain', 'untrained'].map(
        (name) => controls.find((control) => control.name === name)?.tally ?? [],
      );
      function slices(by: BreakdownName): Controls['breakdowns'][BreakdownName] {
        const [ofChain, ofTwin] = baselines.map(
          (other) => new Map(breakdown(other, test, by).map(({ group, uuas }) => [group, uuas])),
        );
        return breakdown(tally, test, by).map(({ formulas, ...slice }) => ({
          ...slice,
          chain: ofChain!.get(slice.group)!,
          untrained: ofTwin!.get(slice.group) ?? null,
          formulas,
        }));
      }
      return {
        layer,
        scores: estimate(tally),
        against: controls.map(({ name, untrained, ...control }) => ({
          name,
          ...against(tally, control),
          untrained: untrained && against(untrained.own, untrained),
        })),
        untrainedLayers,
        breakdowns: { length: slices('length'), depth: slices('depth'), edge: slices('edge') },
      };
    },
    estimate,
    difference,
    comparisons(models) {
      const scored = models.map(({ name, tally }) => ({
        name,
        scores: Array.isArray(tally) ? formulaScoresOf(tally) : tally,
      }));
      return scored.flatMap((first, at) =>
        scored.slice(at + 1).map((second) => ({
          first: first.name,
          second: second.name,
          formulas: first.scores.lengths.filter((read, one) => read && second.scores.lengths[one])
            .length,
          difference: difference(first.scores, second.scores),
        })),
      );
    },
  };
}

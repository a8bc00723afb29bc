// What removing each subspace does to a model's loss, with intervals that are paired by formula.
import type { Interval } from '../scores/bootstrap.ts';
import { mean } from '../scores/metrics.ts';
import { fewestFormulas, ratioEstimate } from '../scores/standard-errors.ts';
import { criticalT } from '../scores/student.ts';

/** One condition's mean loss on a piece. An interval is `null` where too few formulas count. */
export interface Effect {
  loss: number;
  /** Less the loss with nothing removed. */
  rise: Interval | null;
  /** For a control: the loss under each draw, and the probe's loss less their mean. */
  draws?: number[];
  excess?: Interval | null;
}

/** Each formula's loss, summed over its pieces. A control has a list for each draw. */
export interface SummedLosses {
  nothing: number[];
  probe: number[];
  random: number[][];
  matched: number[][];
}

export type LossEffects = Record<keyof SummedLosses, Effect>;

const total = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

function ratioInterval(parts: number[], wholes: number[]): Interval | null {
  if (wholes.length < fewestFormulas) return null;
  const { value, variance, freedom } = ratioEstimate({ parts, wholes })!;
  const reach = criticalT(0.05, freedom) * Math.sqrt(variance);
  return { value, low: value - reach, high: value + reach };
}

/** `pieces` counts each formula's pieces, of which there must be some. */
export function lossEffects(pieces: number[], losses: SummedLosses): LossEffects {
  const lossOf = (sums: number[]): number => total(sums) / total(pieces);
  const difference = (first: number[], second: number[]): Interval | null =>
    ratioInterval(
      first.map((sum, at) => sum - second[at]!),
      pieces,
    );
  const effectOf = (sums: number[]): Effect => ({
    loss: lossOf(sums),
    rise: difference(sums, losses.nothing),
  });
  function controlOf(draws: number[][]): Effect {
    const sums = pieces.map((_, at) => mean(draws.map((draw) => draw[at]!)));
    return { ...effectOf(sums), draws: draws.map(lossOf), excess: difference(losses.probe, sums) };
  }
  return {
    nothing: { loss: lossOf(losses.nothing), rise: null },
    probe: effectOf(losses.probe),
    random: controlOf(losses.random),
    matched: controlOf(losses.matched),
  };
}

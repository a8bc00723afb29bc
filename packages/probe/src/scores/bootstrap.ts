// Intervals for a probe's scores, and paired tests between probes.
import { seededRandom } from '@mathlens/core/random';
import { alsoReadBy, formulaScoresOf, type FormulaScores } from './formula-scores.ts';
import { fewestFormulas, overLengths, ratioOf, type FigureName } from './standard-errors.ts';
import { criticalT, twoSidedP } from './student.ts';
import type { Tally } from './tally.ts';

/** A figure with its 95% interval. From too few formulas, that is all that the figure can be. */
export interface Interval {
  value: number;
  low: number;
  high: number;
}

/** With the two-sided p-value of there being no difference. */
export type Difference = Interval & { p: number };

/** A figure is `null` where no formula counts towards it. */
export type Figures<T> = Record<FigureName, T | null>;

export interface Bootstrap {
  estimate(tally: Tally | FormulaScores): Figures<Interval>;
  /** The first less the second, on the formulas that both have, and paired by formula. */
  difference(first: Tally | FormulaScores, second: Tally | FormulaScores): Figures<Difference>;
}

export const resamples = 1000;

type Share = 'uuas' | 'apart';

/** How often each formula is drawn. The first draw is the test set itself. */
function drawsOf(formulas: number): Uint8Array[] {
  const random = seededRandom('bootstrap');
  return Array.from({ length: resamples + 1 }, (_, draw) => {
    const counts = new Uint8Array(formulas);
    for (let i = 0; i < formulas; i++) counts[draw ? Math.floor(random() * formulas) : i]!++;
    return counts;
  });
}

/** The share in each draw. NaN where nothing counts. */
function replicatesOf(scores: FormulaScores, share: Share, draws: readonly Uint8Array[]): number[] {
  const ratio = ratioOf(scores, share);
  const [parts, wholes] = [Float64Array.from(ratio.parts), Float64Array.from(ratio.wholes)];
  return draws.map((counts) => {
    let part = 0;
    let whole = 0;
    for (let at = 0; at < counts.length; at++) {
      part += counts[at]! * parts[at]!;
      whole += counts[at]! * wholes[at]!;
    }
    return part / whole;
  });
}

function percentileInterval([value, ...others]: number[]): Difference {
  const sorted = Float64Array.from(others.filter(Number.isFinite)).sort();
  const tail = Math.floor(0.025 * sorted.length);
  const rarer = Math.min(
    sorted.filter((drawn) => drawn <= 0).length,
    sorted.filter((drawn) => drawn >= 0).length,
  );
  return {
    value: value!,
    low: sorted[tail]!,
    high: sorted[sorted.length - 1 - tail]!,
    p: Math.min(1, (2 * (rarer + 1)) / (sorted.length + 1)),
  };
}

/** The least and the most that a figure can be. */
type Range = [number, number];

const wholeRange = (value: number, [low, high]: Range): Difference => ({ value, low, high, p: 1 });

/**
 * DSpr is not resampled, since a resample loses rare lengths, each of which weighs as much as a
 * common one. Its interval is t times the root of the mean squared error on either side. Where the
 * bias is most of that error, the bias plus t standard errors is enough.
 */
function dsprInterval(lengths: number[], values: number[], range: Range): Difference | null {
  const estimate = overLengths(lengths, values);
  if (!estimate) return null;
  const { value, variance, freedom, formulas } = estimate;
  if (formulas < fewestFormulas) return wholeRange(value, range);
  const [error, bias, size] = [Math.sqrt(variance), Math.abs(estimate.bias), Math.abs(value)];
  const t = criticalT(0.05, freedom);
  const reach = Math.min(t * Math.hypot(error, bias), bias + t * error);
  const statistic = Math.max(size / Math.hypot(error, bias), (size - bias) / error || 0);
  return {
    value,
    low: Math.max(range[0], value - reach),
    high: Math.min(range[1], value + reach),
    p: value === 0 ? 1 : twoSidedP(statistic, freedom),
  };
}

const withoutP = (found: Difference | null): Interval | null =>
  found && { value: found.value, low: found.low, high: found.high };

/** Intervals over a test set's formulas. Every tally's UUAS is scored on the same resamples. */
export function bootstrap(formulas: number): Bootstrap {
  const draws = drawsOf(formulas);
  const ofTallies = new WeakMap<Tally, FormulaScores>();
  const known = new WeakMap<FormulaScores, Partial<Record<Share, number[]>>>();

  function scoresOf(given: Tally | FormulaScores): FormulaScores {
    const { length } = Array.isArray(given) ? given : given.lengths;
    if (length !== formulas)
      throw new RangeError(`A tally has ${length} formulas, and the test set ${formulas}.`);
    if (!Array.isArray(given)) return given;
    if (!ofTallies.has(given)) ofTallies.set(given, formulaScoresOf(given));
    return ofTallies.get(given)!;
  }
  function replicates(scores: FormulaScores, share: Share): number[] {
    if (!known.has(scores)) known.set(scores, {});
    return (known.get(scores)![share] ??= replicatesOf(scores, share, draws));
  }
  function shareInterval(
    share: Share,
    own: FormulaScores,
    less?: FormulaScores,
  ): Difference | null {
    const counting = ratioOf(own, share).wholes.filter(Boolean).length;
    if (counting === 0) return null;
    const others = less && replicates(less, share);
    const drawn = replicates(own, share).map((value, at) => value - (others?.[at] ?? 0));
    if (!Number.isFinite(drawn[0])) return null;
    if (counting < fewestFormulas) return wholeRange(drawn[0]!, [less ? -1 : 0, 1]);
    return percentileInterval(drawn);
  }

  return {
    estimate(tally) {
      const scores = scoresOf(tally);
      return {
        uuas: withoutP(shareInterval('uuas', scores)),
        dspr: withoutP(dsprInterval(scores.lengths, scores.correlations, [-1, 1])),
        apart: withoutP(shareInterval('apart', scores)),
      };
    },
    difference(first, second) {
      const a = alsoReadBy(scoresOf(first), scoresOf(second));
      const b = alsoReadBy(scoresOf(second), scoresOf(first));
      const gaps = a.correlations.map((value, at) => value - b.correlations[at]!);
      return {
        uuas: shareInterval('uuas', a, b),
        dspr: dsprInterval(a.lengths, gaps, [-2, 2]),
        apart: shareInterval('apart', a, b),
      };
    },
  };
}

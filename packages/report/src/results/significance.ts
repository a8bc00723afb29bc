// The interval of a figure's change from one run to another, over test sets and over seeds.
import {
  criticalT,
  fewestFormulas,
  sampleEstimate,
  sumOfVariances,
  type FigureName,
  type FormulaScores,
  type Interval,
  type SampleEstimate,
  type Variance,
} from '@mathlens/probe/scores';

/** What a run knows of a figure's uncertainty. */
export type Evidence = (
  | { figure: FigureName; scores: FormulaScores }
  /** Only its own 95% interval over some test items, which cannot be paired. */
  | { interval: Interval; items?: number }
) & {
  /** For a figure that depends on training seeds: how many it averages, and the variance of one. */
  seeds?: { count: number; spread?: Variance };
};

export interface ChangeInterval {
  low: number;
  high: number;
  paired: boolean;
  /** Whether neither run had the seeds to show their variation. */
  seedsAssumed: boolean;
}

/** The variance between seeds, pooled over groups such as a model's layers. */
export function seedSpread(groups: readonly (number | null)[][]): Variance | undefined {
  let [squares, freedom] = [0, 0];
  for (const group of groups) {
    const values = group.filter((value) => value !== null);
    const mean = values.reduce((a, b) => a + b, 0) / values.length;
    squares += values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
    freedom += Math.max(0, values.length - 1);
  }
  return freedom > 0 ? { variance: squares / freedom, freedom } : undefined;
}

function alone(evidence: Evidence): SampleEstimate | null {
  if ('scores' in evidence) return sampleEstimate(evidence.figure, evidence.scores);
  const { value, low, high } = evidence.interval;
  const error = (high - low) / (2 * criticalT(0.05, Infinity));
  return { value, variance: error ** 2, freedom: Infinity, formulas: evidence.items ?? Infinity };
}

/** It is `undefined` where the two cannot be paired, and `null` where nothing counts. */
function pairedChange(base: Evidence, next: Evidence): SampleEstimate | null | undefined {
  if ('scores' in base && 'scores' in next)
    return sampleEstimate(next.figure, next.scores, base.scores);
}

function unpairedChange(base: Evidence, next: Evidence): SampleEstimate | null {
  const [before, after] = [alone(base), alone(next)];
  if (!before || !after) return null;
  return {
    value: after.value - before.value,
    formulas: Math.min(before.formulas, after.formulas),
    ...sumOfVariances([before, after]),
  };
}

/** What the seeds add to the variance of a change. A run of one seed takes the other run's spread. */
function seedTerms(base: Evidence, next: Evidence): Variance[] | 'unknown' {
  const runs = [base.seeds, next.seeds].filter((seeds) => seeds !== undefined);
  const spreads = runs.flatMap(({ spread }) => spread ?? []);
  const ofMean = ({ variance, freedom }: Variance, share: number): Variance => ({
    variance: variance * share,
    freedom,
  });
  if (spreads.length === runs.length)
    return runs.map(({ count, spread }) => ofMean(spread!, 1 / count));
  if (spreads.length === 0) return 'unknown';
  return [ofMean(spreads[0]!, 1 / runs[0]!.count + 1 / runs[1]!.count)];
}

/**
 * The interval of the new figure less the base's, which misses with the probability `miss`. There
 * is none from too few formulas.
 */
export function changeInterval(
  base: Evidence,
  next: Evidence,
  { sameTestSet, miss }: { sameTestSet: boolean; miss: number },
): ChangeInterval | undefined {
  const paired = sameTestSet ? pairedChange(base, next) : undefined;
  const change = paired === undefined ? unpairedChange(base, next) : paired;
  if (!change || change.formulas < fewestFormulas) return undefined;
  const seeds = seedTerms(base, next);
  // Two seeds' disagreement on single formulas makes up most of the variance between their scores.
  // So where no run shows that variance, the one over formulas stands in for it.
  const { variance, freedom } =
    seeds === 'unknown'
      ? { variance: 2 * change.variance, freedom: change.freedom }
      : sumOfVariances([change, ...seeds]);
  const reach = criticalT(miss, freedom) * Math.sqrt(variance);
  return {
    low: change.value - reach,
    high: change.value + reach,
    paired: paired !== undefined,
    seedsAssumed: seeds === 'unknown',
  };
}

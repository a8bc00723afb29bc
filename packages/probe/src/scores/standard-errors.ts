// How much a figure, or a paired difference, would vary from one test set to another.
import { alsoReadBy, edgeCounts, type FormulaScores } from './formula-scores.ts';
import { longestScored, mean, shortestScored } from './metrics.ts';
import type { Variance } from './student.ts';

/** `apart` is UUAS on the edges between tokens that are not neighbours. */
export const figureNames = ['uuas', 'dspr', 'apart'] as const;
export type FigureName = (typeof figureNames)[number];

/** Fewer formulas than this say too little about their own spread to give an interval. */
export const fewestFormulas = 10;

export interface SampleEstimate extends Variance {
  value: number;
  /** How many formulas count towards it. */
  formulas: number;
}

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

function sampleVariance(values: readonly number[]): number {
  const centre = mean(values);
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1);
}

/** The line of least squares through points, with each one's squared residual corrected for its leverage. */
function lineThrough(xs: number[], ys: number[]): { slope: number; squaredResiduals: number[] } {
  const [centre, level] = [mean(xs), mean(ys)];
  const offsets = xs.map((x) => x - centre);
  const spread = sum(offsets.map((offset) => offset ** 2));
  const slope = sum(offsets.map((offset, at) => offset * ys[at]!)) / spread || 0;
  const squaredResiduals = offsets.map((offset, at) => {
    const leverage = 1 / xs.length + offset ** 2 / spread;
    return (ys[at]! - level - slope * offset) ** 2 / (1 - leverage);
  });
  return { slope, squaredResiduals };
}

/**
 * The middle of the scored lengths that the corpus has. Its longest formula is taken to lie as far
 * beyond the sample's longest as that lies beyond the next.
 */
function middleLength(lengths: readonly number[]): number {
  const sorted = Uint32Array.from(lengths.filter(Boolean)).sort();
  const longest = 2 * sorted.at(-1)! - (sorted.at(-2) ?? sorted.at(-1)!);
  return (Math.max(shortestScored, sorted[0]!) + Math.min(longestScored, longest)) / 2;
}

/**
 * The mean over lengths of the mean of `values` at each length, as DSpr takes it. A small test set
 * lacks some lengths, mostly long ones, where scores are lower. `bias` estimates how far that moves
 * the figure from the corpus's own, by the line through the lengths' means.
 */
export function overLengths(
  lengths: readonly number[],
  values: readonly number[],
): (SampleEstimate & { bias: number }) | null {
  const byLength = new Map<number, number[]>();
  lengths.forEach((length, at) => {
    if (length < shortestScored || length > longestScored) return;
    if (!byLength.has(length)) byLength.set(length, []);
    byLength.get(length)!.push(values[at]!);
  });
  if (byLength.size === 0) return null;
  const present = [...byLength.keys()].sort((a, b) => a - b);
  const groups = present.map((length) => byLength.get(length)!);
  const means = groups.map(mean);
  const { slope, squaredResiduals } = lineThrough(present, means);
  // A length with one formula has no spread of its own, so its distance from the line stands in.
  const varianceAt = (group: number[], at: number): number => {
    if (group.length > 1) return sampleVariance(group) / group.length;
    return groups.length > 2 ? squaredResiduals[at]! : sampleVariance(groups.flat());
  };
  const sizes = groups.map(({ length }) => length);
  // Satterthwaite's rule, for formulas that all vary alike.
  const freedom =
    sum(sizes.map((size) => 1 / size)) ** 2 /
    sum(sizes.map((size) => 1 / (size ** 2 * Math.max(1, size - 1))));
  return {
    value: mean(means),
    variance: sum(groups.map(varianceAt)) / groups.length ** 2,
    freedom,
    formulas: sum(sizes),
    bias: slope * (mean(present) - middleLength(lengths)),
  };
}

/** The terms of a figure that is a ratio of two sums over the formulas. */
export interface Ratio {
  parts: readonly number[];
  wholes: readonly number[];
}

export const ratioOf = (scores: FormulaScores, figure: 'uuas' | 'apart'): Ratio =>
  figure === 'uuas'
    ? { parts: scores.found, wholes: edgeCounts(scores) }
    : { parts: scores.foundApart, wholes: scores.edgesApart };

/** The ratio, and each formula's influence on it to first order. */
function linearised({ parts, wholes }: Ratio): { value: number; influences: number[] } {
  const whole = sum(wholes);
  const value = sum(parts) / whole;
  return { value, influences: parts.map((part, at) => (part - value * wholes[at]!) / whole) };
}

/** A ratio by the delta method. With `less`, its paired difference from that one. */
export function ratioEstimate(ratio: Ratio, less?: Ratio): SampleEstimate | null {
  const [own, other] = [linearised(ratio), less && linearised(less)];
  const value = own.value - (other?.value ?? 0);
  if (!Number.isFinite(value)) return null;
  const squares = own.influences.map((one, at) => (one - (other?.influences[at] ?? 0)) ** 2);
  const formulas = ratio.wholes.filter(Boolean).length;
  const freedom = formulas - 1;
  return { value, variance: (sum(squares) * formulas) / freedom, freedom, formulas };
}

/** A figure. With `less`, its paired difference from that one's, on the formulas that both have. */
export function sampleEstimate(
  figure: FigureName,
  scores: FormulaScores,
  less?: FormulaScores,
): SampleEstimate | null {
  const [own, other] = less ? [alsoReadBy(scores, less), alsoReadBy(less, scores)] : [scores];
  if (figure !== 'dspr')
    return ratioEstimate(ratioOf(own, figure), other && ratioOf(other, figure));
  const gaps = own.correlations.map((value, at) => value - (other?.correlations[at] ?? 0));
  return overLengths(own.lengths, gaps);
}

import { seededRandom } from '@mathlens/core/random';

export interface PairMetrics {
  f1: number;
  precision: number;
  recall: number;
  accuracy: number;
}

/** Counts of true positives, false positives, false negatives and true negatives. */
export type Outcomes = [number, number, number, number];

const ratio = (part: number, whole: number): number => (whole ? part / whole : 0);

export function countOutcomes(labels: readonly number[], answers: readonly boolean[]): Outcomes {
  const outcomes: Outcomes = [0, 0, 0, 0];
  labels.forEach((label, row) => outcomes[(answers[row] ? 0 : 2) + (label ? 0 : 1)]!++);
  return outcomes;
}

export function pairMetrics([hits, alarms, misses, rejections]: Outcomes): PairMetrics {
  return {
    f1: ratio(2 * hits, 2 * hits + alarms + misses),
    precision: ratio(hits, hits + alarms),
    recall: ratio(hits, hits + misses),
    accuracy: ratio(hits + rejections, hits + alarms + misses + rejections),
  };
}

/** The score from which to answer yes for the best F1; of several as good, the highest. */
export function bestThreshold(labels: readonly number[], scores: ArrayLike<number>): number {
  const order = [...labels.keys()].sort((a, b) => scores[b]! - scores[a]!);
  const positives = labels.filter(Boolean).length;
  let best = { f1: -1, threshold: 0 };
  let hits = 0;
  order.forEach((row, at) => {
    hits += labels[row]!;
    if (at + 1 < order.length && scores[order[at + 1]!] === scores[row]) return;
    const f1 = (2 * hits) / (at + 1 + positives);
    if (f1 > best.f1) best = { f1, threshold: scores[row]! };
  });
  return best.threshold;
}

/**
 * The rank of each premise, from 1, among all the statements but the conjecture. Of two with one
 * score the earlier comes first, so a tie never favours the true premise.
 */
export function ranksOf(
  scores: ArrayLike<number>,
  conjecture: number,
  premises: readonly number[],
): number[] {
  return premises.map((premise) => {
    const score = scores[premise]!;
    if (Number.isNaN(score)) throw new RangeError(`Statement ${premise} has no score.`);
    let rank = 1;
    for (let other = 0; other < scores.length; other++) {
      if (other === conjecture) continue;
      if (scores[other]! > score || (scores[other] === score && other < premise)) rank++;
    }
    return rank;
  });
}

export interface RankingMetrics {
  map: number;
  recallAt10: number;
  mrr: number;
}

/** For one conjecture, from the ranks of all its premises. */
export function rankingMetrics(ranks: readonly number[]): RankingMetrics {
  const sorted = ranks.toSorted((a, b) => a - b);
  return {
    map: sorted.reduce((sum, rank, found) => sum + (found + 1) / rank, 0) / sorted.length,
    recallAt10: sorted.filter((rank) => rank <= 10).length / sorted.length,
    mrr: 1 / sorted[0]!,
  };
}

/** A figure with its 95% interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const resamples = 1000;

/**
 * Percentile intervals for figures that are functions of sums. Each unit holds one conjecture's
 * terms of those sums: a conjecture's rows are not independent, so they are drawn together.
 */
export function bootstrap<Name extends string>(
  units: readonly (readonly number[])[],
  figures: (sums: number[]) => Record<Name, number>,
): Record<Name, Estimate> {
  const random = seededRandom('bootstrap');
  const figuresOf = (pick: (i: number) => number): Record<Name, number> => {
    const sums = units[0]!.map(() => 0);
    for (let i = 0; i < units.length; i++) {
      const unit = units[pick(i)]!;
      for (let j = 0; j < sums.length; j++) sums[j]! += unit[j]!;
    }
    return figures(sums);
  };
  const draws = Array.from({ length: resamples }, () =>
    figuresOf(() => Math.floor(random() * units.length)),
  );
  const entries = Object.entries<number>(figuresOf((i) => i)).map(([name, value]) => {
    const sorted = Float64Array.from(draws, (draw) => draw[name as Name]).sort();
    return [name, { value, low: sorted[resamples * 0.025], high: sorted[resamples * 0.975 - 1] }];
  });
  return Object.fromEntries(entries);
}

/** The statements to which `ranksOf` would give the first `count` ranks. */
export function firstPlaces(
  scores: ArrayLike<number>,
  conjecture: number,
  count: number = 5,
): number[] {
  const first: number[] = [];
  for (let other = 0; other < scores.length; other++) {
    let place = first.length;
    while (place > 0 && scores[other]! > scores[first[place - 1]!]!) place--;
    if (other === conjecture || place === count) continue;
    first.splice(place, 0, other);
    if (first.length > count) first.pop();
  }
  return first;
}

import { treeDistances } from '@mathlens/latex';
import {
  chainOf,
  dependentIn,
  directedTree,
  minimumSpanningTree,
  shallowest,
  treeDepths,
} from './trees.ts';

/** A formula's gold tree, and an n × n matrix of distances predicted for its tokens. */
export interface Prediction {
  heads: readonly number[];
  distances: ArrayLike<number>;
}

/** A score is `null` where no formula counts towards it. */
export interface Scores {
  uuas: number | null;
  dspr: number | null;
}

export const [shortestScored, longestScored] = [5, 50];

export const mean = (values: readonly number[]): number =>
  values.reduce((total, value) => total + value, 0) / values.length;

/** Ranks less their mean. Equal values share the mean of their ranks. */
function centredRanks(values: readonly number[]): number[] {
  const order = values.map((_, index) => index).sort((a, b) => values[a]! - values[b]!);
  const ranks = new Array<number>(values.length);
  for (let first = 0, last = 0; first < order.length; first = ++last) {
    while (last + 1 < order.length && values[order[last + 1]!] === values[order[first]!]) last++;
    for (let at = first; at <= last; at++)
      ranks[order[at]!] = (first + last - order.length + 1) / 2;
  }
  return ranks;
}

/** Spearman's correlation. A constant list carries no order, and scores 0. */
function spearman(first: readonly number[], second: readonly number[]): number {
  const [a, b] = [centredRanks(first), centredRanks(second)];
  const dot = (x: number[], y: number[]): number =>
    x.reduce((total, value, i) => total + value * y[i]!, 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
}

/** Undirected unlabelled attachment score: the share of all gold edges that the spanning trees hold. */
function uuas(predictions: readonly Prediction[]): number | null {
  let [found, total] = [0, 0];
  for (const { heads, distances } of predictions) {
    const edges = minimumSpanningTree(distances, heads.length);
    found += edges.filter((edge) => dependentIn(heads, edge) >= 0).length;
    total += edges.length;
  }
  return total ? found / total : null;
}

/** Spearman for each token's row of distances, averaged over the formula's tokens. */
export function rowCorrelation({ heads, distances }: Prediction): number {
  const gold = treeDistances(heads);
  const row = (matrix: ArrayLike<number>, i: number): number[] =>
    heads.map((_, j) => matrix[i * heads.length + j]!);
  return mean(heads.map((_, i) => spearman(row(distances, i), row(gold, i))));
}

/** Averages a formula's figure within each length, and then over the lengths 5 to 50. */
export function meanOverLengths<T extends { heads: readonly number[] }>(
  formulas: readonly T[],
  figure: (formula: T) => number,
): number | null {
  const byLength = new Map<number, number[]>();
  for (const formula of formulas) {
    const { length } = formula.heads;
    if (length < shortestScored || length > longestScored) continue;
    if (!byLength.has(length)) byLength.set(length, []);
    byLength.get(length)!.push(figure(formula));
  }
  return byLength.size ? mean([...byLength.values()].map(mean)) : null;
}

export function score(predictions: readonly Prediction[]): Scores {
  return { uuas: uuas(predictions), dspr: meanOverLengths(predictions, rowCorrelation) };
}

/** A formula's gold tree, and the depth predicted for each of its tokens. */
export interface DepthPrediction {
  heads: readonly number[];
  depths: readonly number[];
}

export interface DepthScores {
  /** The share of formulas whose shallowest token is the root. */
  root: number;
  /** Spearman of the depths, averaged over lengths as DSpr is. */
  nspr: number | null;
}

export function scoreDepths(predictions: readonly DepthPrediction[]): DepthScores {
  return {
    root: mean(predictions.map(({ heads, depths }) => Number(heads[shallowest(depths)] === 0))),
    nspr: meanOverLengths(predictions, ({ heads, depths }) => spearman(depths, treeDepths(heads))),
  };
}

/** The share of tokens, roots included, that get their head from the two probes together. */
export function directedScore(predictions: readonly (Prediction & DepthPrediction)[]): number {
  return mean(
    predictions.flatMap(({ heads, distances, depths }) =>
      directedTree(distances, shallowest(depths)).map((head, at) => Number(head === heads[at])),
    ),
  );
}

/** The training objective: the mean absolute error of a formula's distances, averaged over formulas. */
export function distanceLoss(
  predicted: readonly ArrayLike<number>[],
  gold: readonly ArrayLike<number>[],
): number {
  return mean(
    gold.map((matrix, formula) => {
      const distances = predicted[formula]!;
      let error = 0;
      for (let pair = 0; pair < matrix.length; pair++)
        error += Math.abs(distances[pair]! - matrix[pair]!);
      return error / matrix.length;
    }),
  );
}

/** What linking each token to the next scores, with no model at all. */
export function chainBaseline(trees: readonly { heads: readonly number[] }[]): Scores {
  return score(trees.map(({ heads }) => ({ heads, distances: treeDistances(chainOf(heads)) })));
}

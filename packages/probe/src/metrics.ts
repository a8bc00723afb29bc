import { treeDistances } from '@mathlens/latex';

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

const [shortestScored, longestScored] = [5, 50];

const mean = (values: readonly number[]): number =>
  values.reduce((total, value) => total + value, 0) / values.length;

/** Kruskal's algorithm. Of equally long edges, the one between earlier tokens is taken first. */
export function minimumSpanningTree(
  distances: ArrayLike<number>,
  size: number,
): [number, number][] {
  const pairs: number[] = [];
  for (let i = 0; i < size; i++) for (let j = i + 1; j < size; j++) pairs.push(i * size + j);
  pairs.sort((a, b) => distances[a]! - distances[b]!);
  const component = Array.from({ length: size }, (_, token) => token);
  const edges: [number, number][] = [];
  for (const pair of pairs) {
    const [i, j] = [Math.floor(pair / size), pair % size];
    const [kept, merged] = [component[i]!, component[j]!];
    if (kept === merged) continue;
    for (let token = 0; token < size; token++)
      if (component[token] === merged) component[token] = kept;
    if (edges.push([i, j]) === size - 1) break;
  }
  return edges;
}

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
export function spearman(first: readonly number[], second: readonly number[]): number {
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
    found += edges.filter(([i, j]) => heads[i] === j + 1 || heads[j] === i + 1).length;
    total += edges.length;
  }
  return total ? found / total : null;
}

/** Spearman for each token's row, averaged within each length and then over the lengths 5 to 50. */
function dspr(predictions: readonly Prediction[]): number | null {
  const byLength = new Map<number, number[]>();
  for (const { heads, distances } of predictions) {
    const { length } = heads;
    if (length < shortestScored || length > longestScored) continue;
    const gold = treeDistances(heads);
    const row = (matrix: ArrayLike<number>, i: number): number[] =>
      heads.map((_, j) => matrix[i * length + j]!);
    const scores = byLength.get(length) ?? [];
    scores.push(...heads.map((_, i) => spearman(row(distances, i), row(gold, i))));
    byLength.set(length, scores);
  }
  return byLength.size ? mean([...byLength.values()].map(mean)) : null;
}

export function score(predictions: readonly Prediction[]): Scores {
  return { uuas: uuas(predictions), dspr: dspr(predictions) };
}

/** The training objective: the mean absolute error of a formula's distances, averaged over formulas. */
export function distanceLoss(
  predicted: readonly ArrayLike<number>[],
  gold: readonly Uint16Array[],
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
  return score(
    trees.map(({ heads }) => ({ heads, distances: treeDistances(heads.map((_, token) => token)) })),
  );
}

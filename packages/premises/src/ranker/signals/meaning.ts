import { scattered, zeros } from '../arrays.ts';
import { bestCiter, meanOver, sumOverCiters } from '../graph-sums.ts';
import { nearestConjectures } from '../neighbours.ts';
import { likelyPremises, withoutSelf } from '../shared-work.ts';
import { defineSignal, relative } from '../signal.ts';
import type { Embeddings } from '../../library/task.ts';
import { highest, top } from '../top.ts';

function dot({ width, vectors }: Embeddings, statement: number, vector: Float32Array): number {
  const first = statement * width;
  let [even, odd] = [0, 0];
  for (let at = 1; at < width; at += 2) {
    even += vectors[first + at - 1]! * vector[at - 1]!;
    odd += vectors[first + at]! * vector[at]!;
  }
  return even + odd;
}

/** The weighted mean of the vectors of the statements with the highest weights. */
function centroid({ width, vectors }: Embeddings, weights: Float32Array): Float32Array {
  const sum = new Float32Array(width);
  const leading = top(weights, 15);
  const total = leading.reduce((all, at) => all + weights[at]!, 0);
  for (const statement of leading) {
    const share = weights[statement]! / total;
    for (let at = 0; at < width; at++) sum[at]! += share * vectors[statement * width + at]!;
  }
  return sum;
}

/** A sentence encoder finds the statement, or those that cite it, close to the conjecture. */
export const meaning = defineSignal({
  columns: {
    cosine: 0,
    behindBest: 0,
    rank: 0,
    relativeVotes: 0,
    bestCiterBehindBest: 0,
    meanCiterCosine: 0,
    likeLikely: 0,
  },
  suits: ({ embeddings }) => embeddings !== undefined,
  prepare(query) {
    const { space, conjecture, graph } = query;
    const embeddings = space.embeddings!;
    const cosine = zeros(space.statements.length);
    for (let at = 0; at < cosine.length; at++)
      cosine[at] = dot(embeddings, at, conjecture.embedding!);
    const best = highest(withoutSelf(query, cosine));
    const ranks = new Map(top(cosine, 50).map((at, rank) => [at, rank]));
    const neighbours = nearestConjectures(graph, cosine, 40);
    const weights = scattered(cosine.length, neighbours, (at) =>
      Math.exp(15 * (cosine[at]! - best)),
    );
    const closestCiter = bestCiter(graph, cosine);
    const likely = centroid(embeddings, likelyPremises(query));
    return {
      cosine,
      behindBest: (at) => cosine[at]! - best,
      rank: (at) => ranks.get(at) ?? 50,
      relativeVotes: relative(sumOverCiters(graph, weights)),
      bestCiterBehindBest: (at) => closestCiter(at) - best,
      meanCiterCosine: meanOver(graph.citers, cosine),
      likeLikely: (at) => dot(embeddings, at, likely),
    };
  },
});

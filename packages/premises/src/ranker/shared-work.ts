// What several signals compute about a conjecture. Work that takes time is done once for a query.
import { zeros } from './arrays.ts';
import { sumOverCiters } from './graph-sums.ts';
import { centroid, cubedVotes, nearestConjectures, ridgeWeights } from './neighbours.ts';
import { oncePerQuery, type OnDemand, type Query } from './signal.ts';
import { cosines, coverage, coverageOfOne } from './terms/term-index.ts';
import { placesOf } from './terms/term-slots.ts';
import { eachView, type View } from './terms/terms.ts';
import { top } from './top.ts';

/** Sets the conjecture's own score to 0, in place. */
export function withoutSelf({ conjecture: { self } }: Query, scores: Float32Array): Float32Array {
  if (self >= 0) scores[self] = 0;
  return scores;
}

/** Each statement's cosine with the conjecture, in each view. */
export const similarity = eachView((view) =>
  oncePerQuery((query) =>
    withoutSelf(query, cosines(query.space.views[view], query.conjecture.vectors[view])),
  ),
);

/** The places of the conjecture's terms in its vector, in each view. */
export const termPlaces = eachView((view) =>
  oncePerQuery(({ conjecture }) => placesOf(conjecture.vectors[view].ids)),
);

/** The share of each statement's terms, by weight, that the conjecture holds too. */
export function coverageIn(query: Query, view: View): OnDemand {
  const [index, vector] = [query.space.views[view], query.conjecture.vectors[view]];
  const covered = coverageOfOne(index, termPlaces[view](query), vector.ids.length);
  return {
    one: (statement) => (statement === query.conjecture.self ? 0 : covered(statement)),
    all: () => withoutSelf(query, coverage(index, vector)),
  };
}

/** Each statement's cosine with the centroid of the `count` statements of the highest weights. */
export function centroidSimilarity(
  query: Query,
  view: View,
  weights: Float32Array,
  count: number,
): Float32Array {
  const index = query.space.views[view];
  return withoutSelf(query, cosines(index, centroid(index, weights, count)));
}

/** The conjecture's nearest neighbours each vote for their own premises. */
export interface NeighbourVotes {
  /** Each neighbour's coefficient in a ridge regression of the conjecture on them all. */
  weights: Float32Array;
  /** The votes, weighted by those coefficients. */
  ridge: Float32Array;
  /** The votes, weighted by the cube of each neighbour's similarity. */
  cubed: Float32Array;
  /** The cosine of the nearest neighbour. */
  nearest: number;
}

export function neighbourVotes(query: Query, view: View, count: number): NeighbourVotes {
  const { space, graph } = query;
  const cosine = similarity[view](query);
  const neighbours = nearestConjectures(graph, cosine, count);
  const weights = ridgeWeights(space.views[view], cosine, neighbours, 0.7);
  const cubed = cubedVotes(graph, cosine, neighbours);
  const nearest = cosine[neighbours[0] ?? -1] ?? 0;
  return { weights, ridge: sumOverCiters(graph, weights), cubed, nearest };
}

export const textVotes = oncePerQuery((query) => neighbourVotes(query, 'text', 50));

/** How many of the neighbours in `textVotes` stand for them all. */
export const leadingNeighbours = 15;

/** How well the leading neighbours add up to the conjecture, from 0 to about 1. */
export const neighbourFit = oncePerQuery((query) => {
  const [{ weights }, cosine] = [textVotes(query), similarity.text(query)];
  const leading = top(weights, leadingNeighbours);
  return Math.sqrt(leading.reduce((sum, at) => sum + weights[at]! * cosine[at]!, 0));
});

/** A first guess at the premises, by votes, text and names, from which other signals search on. */
export const likelyPremises = oncePerQuery((query) => {
  const { ridge } = textVotes(query);
  const [text, names] = [similarity.text(query), similarity.names(query)];
  const guess = zeros(text.length);
  for (let at = 0; at < guess.length; at++) {
    guess[at] =
      Math.max(0, ridge[at]!) + 0.5 * text[at]! * text[at]! + 0.1 * names[at]! * names[at]!;
  }
  return guess;
});

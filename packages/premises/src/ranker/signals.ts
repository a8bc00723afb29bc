import { associations } from './associations.ts';
import { damped, maxOverCiters, sumOverCiters, sumOverPremises, walk, without } from './graph.ts';
import { centroid, cubedVotes, nearestConjectures, ridgeWeights } from './neighbours.ts';
import type { Conjecture, Space } from './space.ts';
import type { Views } from './terms.ts';
import { bm25, cosines, coverage } from './term-index.ts';
import { highest, top } from './top.ts';

/** The kinds of evidence, from what any library has to what needs many citations. */
export const signalNames = [
  'text',
  'names',
  'subtrees',
  'counts',
  'votes',
  'associations',
  'graph',
  'expansion',
] as const;
export type Signal = (typeof signalNames)[number];

/** One number for each candidate: `values × scale`, and over `per` where that is given. */
export interface Column {
  /** A single value stands for all candidates. */
  values: Float32Array;
  scale: number;
  per?: Float32Array;
  /**
   * Its weight in the blend that picks the shortlist, and that ranks a library without citations.
   * Rounded from a softmax regression on PS-ProofWiki's train split, with all, a tenth and none of
   * its citations in the graph.
   */
  weight: number;
}

const plain = (values: Float32Array, weight = 0): Column => ({ values, scale: 1, weight });
const constant = (value: number): Column => plain(Float32Array.of(value));
const mean = (values: Float32Array, per: Float32Array): Column => ({ ...plain(values), per });

/** As it is, and as a share of the best candidate's. The floor keeps faint evidence faint. */
function both(values: Float32Array, weight = 0, floor = 0.05): Column[] {
  return [plain(values), { values, scale: 1 / (highest(values) + floor), weight }];
}

export function valueOf({ values, scale, per }: Column, candidate: number): number {
  const value = scale * values[values.length === 1 ? 0 : candidate]!;
  if (!per) return value;
  return per[candidate] ? value / per[candidate] : -1;
}

const logs = Float32Array.from({ length: 4096 }, (_, count) => Math.log1p(count));

/**
 * All the evidence for each statement as a premise of the conjecture. Stored trees refer to the
 * columns by position, so any change to them needs a new version of the index.
 */
export function signals(space: Space, conjecture: Conjecture): Record<Signal, Column[]> {
  const { views } = space;
  const { vectors, self } = conjecture;
  const { size } = views.text;
  // Leave one out: a training conjecture must look as a new one will, with no citation of its own.
  const graph = without(space.graph, self);
  const { timesCited, premiseCounts } = graph;
  const others = (scores: Float32Array): Float32Array =>
    scores.fill(0, Math.max(self, 0), self + 1);
  const similar = (view: keyof Views<unknown>): Float32Array =>
    others(cosines(views[view], vectors[view]));
  const covered = (view: keyof Views<unknown>): Float32Array =>
    others(coverage(views[view], vectors[view]));
  const like = (
    view: keyof Views<unknown>,
    statements: Float32Array,
    count: number,
  ): Float32Array => others(cosines(views[view], centroid(views[view], statements, count)));
  const poll = (
    view: keyof Views<unknown>,
    count: number,
  ): Record<'similarity' | 'weights' | 'cubed' | 'votes', Float32Array> => {
    const similarity = similar(view);
    const neighbours = nearestConjectures(graph, similarity, count);
    const weights = ridgeWeights(views[view], similarity, neighbours, 0.7);
    const cubed = cubedVotes(graph, similarity, neighbours);
    return { similarity, weights, cubed, votes: sumOverCiters(graph, weights) };
  };

  const [text, words, claim, subtrees] = [
    poll('text', 50),
    poll('words', 40),
    poll('claim', 30),
    poll('subtrees', 30),
  ];
  const names = similar('names');
  const led = associations(space, graph, conjecture);

  // An analogy: the premise differs from the neighbours' premises as the conjecture differs from them.
  const wanted = like('text', text.votes, 10);
  const echo = like('text', text.weights, 15);
  const nearest = top(text.weights, 15);
  const explained = Math.sqrt(
    nearest.reduce((sum, at) => sum + text.weights[at]! * text.similarity[at]!, 0),
  );
  const residual = new Float32Array(size);
  const analogy = new Float32Array(size);
  const seeds = new Float32Array(size);
  const popularity = new Float32Array(size);
  for (let at = 0; at < size; at++) {
    const cosine = text.similarity[at]!;
    residual[at] = cosine - explained * echo[at]!;
    analogy[at] = residual[at]! + 0.5 * wanted[at]!;
    seeds[at] =
      Math.max(0, text.votes[at]!) + 0.5 * cosine * cosine + 0.1 * names[at]! * names[at]!;
    popularity[at] = logs[Math.min(timesCited[at]!, logs.length - 1)]!;
  }
  const sharing = sumOverPremises(graph, damped(seeds, timesCited));
  const coCited = sumOverCiters(graph, damped(sharing, premiseCounts));
  const topic = like('words', seeds, 30);

  return {
    text: [
      ...both(text.similarity, 1.6),
      ...both(words.similarity),
      ...both(claim.similarity, 1.4),
      ...both(others(bm25(views.words, vectors.words)), 2),
      plain(covered('text'), 0.6),
      plain(covered('words')),
      plain(views.text.relativeLengths),
      plain(views.words.relativeLengths),
      constant(vectors.text.ids.length),
      constant(vectors.words.ids.length),
    ],
    names: [...both(names, 1.6), plain(covered('names'), 1.7), plain(views.names.relativeLengths)],
    subtrees: [
      ...both(subtrees.similarity, 0.7),
      plain(covered('subtrees')),
      ...both(subtrees.votes, 0.5),
      ...both(subtrees.cubed),
    ],
    counts: [plain(popularity, 1), plain(premiseCounts)],
    votes: [
      ...[text, words, claim].flatMap(({ votes, cubed }) => [...both(votes, 0.3), ...both(cubed)]),
      ...both(maxOverCiters(graph, text.similarity), 1.4),
      plain(maxOverCiters(graph, words.similarity)),
      mean(sumOverCiters(graph, text.similarity), timesCited),
      mean(sumOverCiters(graph, words.similarity), timesCited),
      mean(text.cubed, timesCited),
      constant(explained),
    ],
    associations: [
      plain(led.best, 0.6),
      plain(led.bestShared),
      plain(led.mutual),
      ...both(led.sum),
      ...both(led.wordSum),
      ...both(led.passedOn, 0.7, 0.01),
      ...both(led.reached, 0, 0.01),
    ],
    graph: [
      plain(sharing),
      ...both(coCited),
      mean(coCited, timesCited),
      plain(sumOverCiters(graph, seeds)),
      plain(walk(graph, seeds, 5)),
    ],
    expansion: [
      ...both(wanted, 1.7),
      plain(residual, 1.1),
      plain(analogy),
      ...both(topic, 0.8),
      mean(sumOverCiters(graph, topic), timesCited),
      mean(sumOverPremises(graph, topic), premiseCounts),
      plain(maxOverCiters(graph, topic)),
    ],
  };
}

// The methods without training that the ranker is compared with.
import { InputError } from '@mathlens/core/errors';
import { without } from './graph.ts';
import type { Method } from '../names.ts';
import { cubedVotes, nearestConjectures } from './neighbours.ts';
import type { Asked, Conjecture } from './conjecture.ts';
import type { Space } from './space.ts';
import { bm25, cosines } from './terms/term-index.ts';
import { highest } from './top.ts';

type BaselineName = Exclude<Method, 'ranker'>;

/** A score for every statement as a premise of the conjecture. */
type Baseline = (space: Space, conjecture: Conjecture) => Float32Array;

const tfIdf: Baseline = ({ views }, { vectors }) => cosines(views.text, vectors.text);

const neighbours: Baseline = (space, conjecture) => {
  const graph = without(space.graph, conjecture.self);
  const similarity = tfIdf(space, conjecture);
  return cubedVotes(graph, similarity, nearestConjectures(graph, similarity, 50));
};

const baselines = {
  'always-yes': ({ citations }) => new Float32Array(citations.length).fill(1),
  'citation-count': ({ graph }, { self }) => without(graph, self).timesCited,
  'tf-idf': tfIdf,
  // Divided by the best score, usually the conjecture's own, so that one threshold suits all lengths.
  bm25: ({ views }, { vectors }) => {
    const scores = bm25(views.text, vectors.text);
    const best = highest(scores) || 1;
    return scores.map((score) => score / best);
  },
  neighbours,
  // Each statement also votes for itself.
  'neighbours-tf-idf': (space, conjecture) => {
    const similarity = tfIdf(space, conjecture);
    return neighbours(space, conjecture).map((votes, at) => votes + similarity[at]! ** 3);
  },
  // The statements before the conjecture, the nearest first.
  preceding: ({ citations, ordered }, { position }) => {
    if (!ordered) {
      throw new InputError(
        'The model "preceding" needs a library with an order: LaTeX, or a table that is marked as ordered.',
      );
    }
    return new Float32Array(citations.length).map((_, at) => 1 / Math.max(1, position - at));
  },
} satisfies Record<BaselineName, Baseline>;

/** In an ordered library, the statements from the conjecture on score below all others. */
export function baselineScores(name: BaselineName, { space, conjecture }: Asked): Float32Array {
  const scores = baselines[name](space, conjecture);
  return space.ordered ? scores.slice().fill(-1, conjecture.position) : scores;
}

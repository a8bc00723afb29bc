import { coverageIn, neighbourVotes, similarity } from '../shared-work.ts';
import { defineSignal, relative } from '../signal.ts';

/** The statement, or one that cites it, shares operator subtrees with the conjecture. */
export const subtrees = defineSignal({
  columns: {
    cosine: 0,
    relativeCosine: 0.7,
    coverage: 0,
    ridgeVotes: 0,
    relativeRidgeVotes: 0.5,
    cubedVotes: 0,
    relativeCubedVotes: 0,
  },
  orderedWeights: { relativeCosine: 0.1, relativeRidgeVotes: 0.3 },
  prepare(query) {
    const cosine = similarity.subtrees(query);
    const { ridge, cubed } = neighbourVotes(query, 'subtrees', 30);
    return {
      cosine,
      relativeCosine: relative(cosine),
      coverage: coverageIn(query, 'subtrees'),
      ridgeVotes: ridge,
      relativeRidgeVotes: relative(ridge),
      cubedVotes: cubed,
      relativeCubedVotes: relative(cubed),
    };
  },
});

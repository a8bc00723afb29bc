import { coverageIn, similarity } from '../shared-work.ts';
import { defineSignal, relative } from '../signal.ts';

/** The conjecture uses a name that the statement defines, or has in its title. */
export const names = defineSignal({
  columns: { cosine: 0, relativeCosine: 1.6, coverage: 1.7, length: 0 },
  orderedWeights: { relativeCosine: 0, coverage: 0.8 },
  prepare: (query) => ({
    cosine: similarity.names(query),
    relativeCosine: relative(similarity.names(query)),
    coverage: coverageIn(query, 'names'),
    length: query.space.views.names.relativeLengths,
  }),
});

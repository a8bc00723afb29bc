import { coverageIn, similarity, withoutSelf } from '../shared-work.ts';
import { defineSignal, relative } from '../signal.ts';
import { bm25 } from '../terms/term-index.ts';

/** The statement shares words and symbols with the conjecture, as a whole and in its claim. */
export const text = defineSignal({
  columns: {
    cosine: 0,
    relativeCosine: 1.6,
    wordCosine: 0,
    relativeWordCosine: 0,
    claimCosine: 0,
    relativeClaimCosine: 1.4,
    bm25: 0,
    relativeBm25: 2,
    coverage: 0.6,
    wordCoverage: 0,
    length: 0,
    wordLength: 0,
    conjectureTerms: 0,
    conjectureWords: 0,
  },
  orderedWeights: { relativeCosine: 1.1, relativeClaimCosine: 0.7, relativeBm25: 1.4, coverage: 0 },
  prepare(query) {
    const { views } = query.space;
    const { vectors } = query.conjecture;
    const wordBm25 = withoutSelf(query, bm25(views.words, vectors.words));
    return {
      cosine: similarity.text(query),
      relativeCosine: relative(similarity.text(query)),
      wordCosine: similarity.words(query),
      relativeWordCosine: relative(similarity.words(query)),
      claimCosine: similarity.claim(query),
      relativeClaimCosine: relative(similarity.claim(query)),
      bm25: wordBm25,
      relativeBm25: relative(wordBm25),
      coverage: coverageIn(query, 'text'),
      wordCoverage: coverageIn(query, 'words'),
      length: views.text.relativeLengths,
      wordLength: views.words.relativeLengths,
      conjectureTerms: vectors.text.ids.length,
      conjectureWords: vectors.words.ids.length,
    };
  },
});

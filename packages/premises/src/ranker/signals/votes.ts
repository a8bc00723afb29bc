import { bestCiter, maxOverCiters, meanOver } from '../graph-sums.ts';
import { neighbourFit, neighbourVotes, similarity, textVotes } from '../shared-work.ts';
import { defineSignal, mean, relative, relativeTo } from '../signal.ts';

/** Conjectures like this one cite the statement. */
export const votes = defineSignal({
  columns: {
    ridge: 0,
    relativeRidge: 0.3,
    cubed: 0,
    relativeCubed: 0,
    wordRidge: 0,
    relativeWordRidge: 0.3,
    wordCubed: 0,
    relativeWordCubed: 0,
    claimRidge: 0,
    relativeClaimRidge: 0.3,
    claimCubed: 0,
    relativeClaimCubed: 0,
    bestCiterCosine: 0,
    relativeBestCiterCosine: 1.4,
    bestCiterWordCosine: 0,
    meanCiterCosine: 0,
    meanCiterWordCosine: 0,
    cubedPerCiter: 0,
    neighbourFit: 0,
  },
  orderedWeights: { relativeWordRidge: 0.8, relativeClaimRidge: 0.5, relativeBestCiterCosine: 0 },
  prepare(query) {
    const { graph } = query;
    const text = textVotes(query);
    const words = neighbourVotes(query, 'words', 40);
    const claim = neighbourVotes(query, 'claim', 30);
    const [cosine, wordCosine] = [similarity.text(query), similarity.words(query)];
    const bestCiterCosine = {
      one: bestCiter(graph, cosine),
      all: () => maxOverCiters(graph, cosine),
    };
    return {
      ridge: text.ridge,
      relativeRidge: relative(text.ridge),
      cubed: text.cubed,
      relativeCubed: relative(text.cubed),
      wordRidge: words.ridge,
      relativeWordRidge: relative(words.ridge),
      wordCubed: words.cubed,
      relativeWordCubed: relative(words.cubed),
      claimRidge: claim.ridge,
      relativeClaimRidge: relative(claim.ridge),
      claimCubed: claim.cubed,
      relativeClaimCubed: relative(claim.cubed),
      bestCiterCosine,
      relativeBestCiterCosine: relativeTo(text.nearest, bestCiterCosine),
      bestCiterWordCosine: bestCiter(graph, wordCosine),
      meanCiterCosine: meanOver(graph.citers, cosine),
      meanCiterWordCosine: meanOver(graph.citers, wordCosine),
      cubedPerCiter: mean(text.cubed, graph.timesCited),
      neighbourFit: neighbourFit(query),
    };
  },
});

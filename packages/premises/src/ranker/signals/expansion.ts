import { zeros } from '../arrays.ts';
import { bestCiter, meanOver } from '../graph-sums.ts';
import {
  centroidSimilarity,
  leadingNeighbours,
  likelyPremises,
  neighbourFit,
  similarity,
  textVotes,
} from '../shared-work.ts';
import { defineSignal, relative } from '../signal.ts';

/** Query expansion: the statement resembles the likely premises. */
export const expansion = defineSignal({
  columns: {
    likeVoted: 0,
    relativeLikeVoted: 1.7,
    residual: 1.1,
    analogy: 0,
    topic: 0,
    relativeTopic: 0.8,
    meanCiterTopic: 0,
    meanPremiseTopic: 0,
    bestCiterTopic: 0,
  },
  orderedWeights: { residual: 1.8, relativeTopic: 0.2 },
  prepare(query) {
    const { graph } = query;
    const { weights, ridge } = textVotes(query);
    const [cosine, fit] = [similarity.text(query), neighbourFit(query)];
    const likeVoted = centroidSimilarity(query, 'text', ridge, 10);
    const likeNeighbours = centroidSimilarity(query, 'text', weights, leadingNeighbours);
    // An analogy: the premise differs from the neighbours' premises as the conjecture differs from them.
    const residual = zeros(cosine.length);
    for (let at = 0; at < cosine.length; at++)
      residual[at] = cosine[at]! - fit * likeNeighbours[at]!;
    const topic = centroidSimilarity(query, 'words', likelyPremises(query), 30);
    return {
      likeVoted,
      relativeLikeVoted: relative(likeVoted),
      residual,
      analogy: (at) => residual[at]! + 0.5 * likeVoted[at]!,
      topic,
      relativeTopic: relative(topic),
      meanCiterTopic: meanOver(graph.citers, topic),
      meanPremiseTopic: meanOver(graph.premises, topic),
      bestCiterTopic: bestCiter(graph, topic),
    };
  },
});

import { damped, sumOver, sumOverCiters, sumOverPremises, walk } from '../graph-sums.ts';
import { likelyPremises } from '../shared-work.ts';
import { defineSignal, mean, relative } from '../signal.ts';

/** The statement cites the likely premises, or is cited with them or by them. */
export const graph = defineSignal({
  columns: {
    citesLikely: 0,
    coCited: 0,
    relativeCoCited: 0,
    coCitedPerCiter: 0,
    citedByLikely: 0,
    randomWalk: 0,
  },
  prepare(query) {
    const { graph } = query;
    const likely = likelyPremises(query);
    const citesLikely = sumOverPremises(graph, damped(likely, graph.timesCited));
    const coCited = sumOverCiters(graph, damped(citesLikely, graph.premiseCounts));
    return {
      citesLikely,
      coCited,
      relativeCoCited: relative(coCited),
      coCitedPerCiter: mean(coCited, graph.timesCited),
      citedByLikely: sumOver(graph.citers, likely),
      randomWalk: walk(graph, likely, 5),
    };
  },
});

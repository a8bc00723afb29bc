import { scattered } from '../arrays.ts';
import { without } from '../graph.ts';
import { damped, sumOver, sumOverCiters, sumOverPremises } from '../graph-sums.ts';
import { defineSignal, relative } from '../signal.ts';

/** The conjecture's own text refers to the statement, or to something connected with it. */
export const references = defineSignal({
  columns: {
    referredTo: 1,
    count: 0,
    refersToSame: 0.7,
    citedByThoseReferring: 0,
    relativeCitedByThoseReferring: 0,
    citesReferred: 0,
    citedByReferred: 0,
    referredByReferred: 0,
    timesReferredTo: 0,
  },
  suits: ({ referenceGraph }) => referenceGraph.from.length > 0,
  prepare({ space, conjecture, graph }) {
    const referring = without(space.referenceGraph, conjecture.self);
    const referredTo = scattered(
      space.statements.length,
      [...new Set(conjecture.references)],
      () => 1,
    );
    const refersToSame = sumOverPremises(referring, damped(referredTo, referring.timesCited));
    const citedByThoseReferring = sumOverCiters(graph, refersToSame);
    return {
      referredTo,
      count: conjecture.references.length,
      refersToSame,
      citedByThoseReferring,
      relativeCitedByThoseReferring: relative(citedByThoseReferring, 0.5),
      citesReferred: sumOver(graph.premises, referredTo),
      citedByReferred: sumOver(graph.citers, referredTo),
      referredByReferred: sumOver(referring.citers, referredTo),
      timesReferredTo: referring.timesCited,
    };
  },
});

import { scattered } from '../arrays.ts';
import { citersOf, premisesOf } from '../graph.ts';
import { meanOver, sumOver } from '../graph-sums.ts';
import { memoised } from '../memoised.ts';
import { denseZeros, nearestConjectures } from '../neighbours.ts';
import { withoutSelf } from '../shared-work.ts';
import { defineSignal, type Query } from '../signal.ts';
import { cosines, type TermIndex } from '../terms/term-index.ts';
import { placeOf, placesOf, type TermSlots } from '../terms/term-slots.ts';
import { highest } from '../top.ts';
import { unigramsOf, unigramVector } from '../terms/unigrams.ts';

/** What a statement and those that cite it are about, taken together. */
interface Profile {
  /** The cosine of their centroid with the conjecture. */
  cosine: number;
  /** Their mean cosine with each other, which is low for a statement that is used everywhere. */
  cohesion: number;
  /** The mean weight of their heaviest term that the conjecture lacks. */
  lacking: number;
  /** The share of the statement's own squared weight that lies on terms which the conjecture lacks. */
  foreign: number;
}

const mostCiters = 20;

function profiler(
  { graph }: Query,
  index: TermIndex,
  held: TermSlots,
  similarity: Float32Array,
): (statement: number) => Profile {
  const { starts, ids, weights } = index;
  const sums = denseZeros(index);
  return memoised((statement: number): Profile => {
    const members = [statement, ...citersOf(graph, statement).subarray(-mostCiters)];
    let [dot, squares, lacking, foreign] = [0, 0, 0, 0];
    for (const member of members) {
      dot += similarity[member]!;
      for (let at = starts[member]!; at < starts[member + 1]!; at++)
        sums[ids[at]!]! += weights[at]!;
    }
    for (const member of members) {
      for (let at = starts[member]!; at < starts[member + 1]!; at++) {
        const sum = sums[ids[at]!]!;
        sums[ids[at]!] = 0;
        squares += sum * sum;
        if ((sum <= lacking && member !== statement) || placeOf(held, ids[at]!)) continue;
        if (sum > lacking) lacking = sum;
        if (member === statement) foreign += weights[at]! * weights[at]!;
      }
    }
    const count = members.length;
    const cohesion = count > 1 ? (squares - count) / (count * (count - 1)) : -1;
    return { cosine: dot / Math.sqrt(squares + 1e-6), cohesion, lacking: lacking / count, foreign };
  });
}

/** Of the votes of the conjecture's neighbours, the share that goes to statements with a name. */
function namedShare({ space, graph }: Query, cosine: Float32Array, neighbours: number[]): number {
  const { starts } = space.views.names;
  const best = highest(cosine);
  let [named, all] = [0, 1e-9];
  for (const at of neighbours.slice(0, 60)) {
    const vote = Math.exp(8 * (cosine[at]! - best));
    for (const premise of premisesOf(graph, at)) {
      all += vote;
      if (starts[premise + 1]! > starts[premise]!) named += vote;
    }
  }
  return named / all;
}

/** The conjecture has the subject on which the statement has been used, word order aside. */
export const usage = defineSignal({
  columns: {
    cosine: 0,
    meanCiterCosine: 0,
    centroidCosine: 0,
    cohesion: 0,
    lacking: 0,
    foreign: 0,
    localShare: 0,
    usualKind: 0,
  },
  prepare(query) {
    const { space, graph, conjecture } = query;
    const index = unigramsOf(space.views.text);
    const vector = unigramVector(index, conjecture.vectors.text, Number(conjecture.self >= 0));
    const cosine = withoutSelf(query, cosines(index, vector));
    const profile = profiler(query, index, placesOf(vector.ids), cosine);
    const neighbours = nearestConjectures(graph, cosine, 300);
    const isNeighbour = scattered(cosine.length, neighbours, () => 1);
    const localCiters = sumOver(graph.citers, isNeighbour);
    const named = namedShare(query, cosine, neighbours);
    const names = space.views.names.starts;
    return {
      cosine,
      meanCiterCosine: meanOver(graph.citers, cosine),
      centroidCosine: (at) => profile(at).cosine,
      cohesion: (at) => profile(at).cohesion,
      lacking: (at) => profile(at).lacking,
      foreign: (at) => profile(at).foreign,
      localShare: (at) => (localCiters(at) + 0.3) / (graph.timesCited[at]! + 1),
      // Where only definitions have names, this tells whether such conjectures cite definitions.
      usualKind: (at) => (names[at + 1]! > names[at]! ? named : 1 - named),
    };
  },
});

import { intZeros, zeros } from '../arrays.ts';
import { defineSignal, relative, type Query } from '../signal.ts';
import { postingsEnd } from '../terms/term-index.ts';

/** A term that more statements hold says little about any premise, and is slow to follow. */
const commonest = 1200;

/** For each statement, what the conjecture's terms have led to in other proofs. */
interface Associations {
  /** The highest chance, over the terms, that a statement with the term cites this one. */
  best: Float32Array;
  /** The same, over the terms that this statement holds too. */
  bestShared: Float32Array;
  /** That chance times the share of this statement's citers that hold the term, at its highest. */
  mutual: Float32Array;
  /** The chances summed by the terms' weights, for all terms and for words alone. */
  sum: Float32Array;
  wordSum: Float32Array;
  /** A cosine in which each term counts by how often it passes from a conjecture to its premises. */
  passedOn: Float32Array;
  /** The chance of reaching this statement by way of such a term. */
  reached: Float32Array;
}

function associationsOf({ space, graph, conjecture: { vectors, self } }: Query): Associations {
  const { size, terms, postings } = space.views.text;
  const { starts, statements, weights } = postings;
  const { starts: firstPremises, counts: premiseCounts, neighbours: premises } = graph.premises;
  const { timesCited } = graph;
  const [best, bestShared, mutual, sum, wordSum, passedOn, reached] = [
    zeros(size),
    zeros(size),
    zeros(size),
    zeros(size),
    zeros(size),
    zeros(size),
    zeros(size),
  ];
  const together = intZeros(size);
  const touched = intZeros(size + 1);
  const lastTermHeld = intZeros(size).fill(-1);
  for (let i = 0; i < vectors.text.ids.length; i++) {
    const id = vectors.text.ids[i]!;
    const weight = vectors.text.weights[i]!;
    const [start, end] = [starts[id]!, postingsEnd(space.views.text, id)];
    // A conjecture from the library is one of its terms' holders, and a new one is not.
    const others = end - start - (self < 0 ? 0 : 1);
    if (others > commonest || others === 0) continue;
    let citers = 0;
    let count = 0;
    for (let at = start; at < end; at++) {
      const holder = statements[at]!;
      lastTermHeld[holder] = id;
      const cited = premiseCounts[holder]! | 0;
      if (cited === 0) continue;
      citers++;
      for (let k = firstPremises[holder]!, last = k + cited; k < last; k++) {
        // A premise that was met before is overwritten by the next: no branch could be foreseen here.
        touched[count] = premises[k]!;
        count += (together[premises[k]!]!++ - 1) >>> 31;
      }
    }
    const wordWeight = terms[id]!.startsWith('$') ? 0 : weight;
    let citations = 0;
    let passing = 0;
    for (let k = 0; k < count; k++) {
      const premise = touched[k]!;
      const times = together[premise]!;
      const chance = times / (citers + 3);
      together[premise] = 0;
      citations += times;
      const both = (chance * times) / (timesCited[premise]! + 1);
      if (chance > best[premise]!) best[premise] = chance;
      if (both > mutual[premise]!) mutual[premise] = both;
      sum[premise]! += chance * weight;
      wordSum[premise]! += chance * wordWeight;
      if (lastTermHeld[premise] !== id) continue;
      passing += times;
      if (chance > bestShared[premise]!) bestShared[premise] = chance;
    }
    const passes = (passing + 1) / (citations + 4);
    for (let at = start; at < end; at++) {
      if (statements[at] === self) continue;
      passedOn[statements[at]!]! += passes * weight * weights[at]!;
      reached[statements[at]!]! += passes / (others + 1);
    }
  }
  return { best, bestShared, mutual, sum, wordSum, passedOn, reached };
}

/** Conjectures with the same terms cite the statement. */
export const associations = defineSignal({
  columns: {
    best: 0.6,
    bestShared: 0,
    mutual: 0,
    sum: 0,
    relativeSum: 0,
    wordSum: 0,
    relativeWordSum: 0,
    passedOn: 0,
    relativePassedOn: 0.7,
    reached: 0,
    relativeReached: 0,
  },
  orderedWeights: { relativePassedOn: 0.2 },
  prepare(query) {
    const found = associationsOf(query);
    return {
      ...found,
      relativeSum: relative(found.sum),
      relativeWordSum: relative(found.wordSum),
      relativePassedOn: relative(found.passedOn, 0.01),
      relativeReached: relative(found.reached, 0.01),
    };
  },
});

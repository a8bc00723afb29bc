import { zeros } from '../arrays.ts';
import { similarity, termPlaces } from '../shared-work.ts';
import { defineSignal, type Query } from '../signal.ts';
import { postingsEnd } from '../terms/term-index.ts';
import { placeOf } from '../terms/term-slots.ts';
import type { View } from '../terms/terms.ts';

type ByStatement = (statement: number) => number;

/** How far each statement's score lies above the best of its rivals: those whose count is 0, or all. */
function leadOver(scores: Float32Array, counts?: Float32Array): ByStatement {
  let [leader, best, second] = [-1, 0, 0];
  for (let at = 0; at < scores.length; at++) {
    if (scores[at]! <= second || (counts && counts[at] !== 0)) continue;
    second = Math.min(best, scores[at]!);
    if (scores[at]! > best) [leader, best] = [at, scores[at]!];
  }
  return (at) => scores[at]! - (at === leader ? second : best);
}

/** A term that more statements hold adds next to nothing to a rarity. */
const commonest = 500;

/** The sum, over the shared terms, of one over the number of other statements that hold the term. */
function rarityIn({ space, conjecture }: Query, view: View): Float32Array {
  const index = space.views[view];
  const { starts, statements } = index.postings;
  const rarity = zeros(index.size);
  for (const id of conjecture.vectors[view].ids) {
    const [start, end] = [starts[id]!, postingsEnd(index, id)];
    const others = end - start - Number(conjecture.self >= 0);
    if (others < 1 || others > commonest) continue;
    for (let at = start; at < end; at++) rarity[statements[at]!]! += 1 / others;
  }
  return rarity;
}

/** The share of the conjecture's squared weight that lies on a statement's terms. */
function coveredIn(query: Query, view: View): ByStatement {
  const { starts, ids } = query.space.views[view];
  const places = termPlaces[view](query);
  const squares = new Float64Array(query.conjecture.vectors[view].ids.length + 1);
  query.conjecture.vectors[view].weights.forEach(
    (weight, at) => (squares[at + 1] = weight * weight),
  );
  return (statement) => {
    let sum = 0;
    for (let at = starts[statement]!; at < starts[statement + 1]!; at++)
      sum += squares[placeOf(places, ids[at]!)]!;
    return sum;
  };
}

function lengthRatioIn({ space, conjecture }: Query, view: View): ByStatement {
  const { starts } = space.views[view];
  const own = conjecture.vectors[view].ids.length;
  return (at) => (starts[at + 1]! - starts[at]! + 2) / (own + 2);
}

/** The weight of the most telling name of a statement that the conjecture uses. A pair of words counts twice. */
function rarestName({ space, conjecture }: Query): Float32Array {
  const { names } = space.views;
  const { starts, statements } = names.postings;
  const rarest = zeros(names.size);
  for (const id of conjecture.vectors.names.ids) {
    const weight = names.idf[id]! * (names.terms[id]!.includes(' ') ? 2 : 1);
    for (let at = starts[id]!, end = postingsEnd(names, id); at < end; at++)
      rarest[statements[at]!] = Math.max(rarest[statements[at]!]!, weight);
  }
  return rarest;
}

/** The statement stands out from all others as the conjecture's close relative, cited or not. */
export const likeness = defineSignal({
  columns: {
    lead: 0,
    leadOverUncited: 0,
    rarity: 0,
    wordRarity: 0,
    subtreeRarity: 0,
    rarestName: 0,
    wordsCovered: 0,
    claimCovered: 0,
    subtreesCovered: 0,
    lengthRatio: 0,
    claimLengthRatio: 0,
  },
  prepare(query) {
    const cosine = similarity.text(query);
    return {
      lead: leadOver(cosine),
      leadOverUncited: leadOver(cosine, query.graph.timesCited),
      rarity: rarityIn(query, 'text'),
      wordRarity: rarityIn(query, 'words'),
      subtreeRarity: rarityIn(query, 'subtrees'),
      rarestName: rarestName(query),
      wordsCovered: coveredIn(query, 'words'),
      claimCovered: coveredIn(query, 'claim'),
      subtreesCovered: coveredIn(query, 'subtrees'),
      lengthRatio: lengthRatioIn(query, 'text'),
      claimLengthRatio: lengthRatioIn(query, 'claim'),
    };
  },
});

// The text view without its bigrams: what a statement is about, whatever its phrasing.
import { indexTerms, postingsEnd, type SparseVector, type TermIndex } from './term-index.ts';

/** Keyed by the weights, which an index shares with those of the library's earlier states. */
const known = new WeakMap<Float32Array, TermIndex>();

function withoutBigrams(index: TermIndex): TermIndex {
  const isUnigram = Uint8Array.from(index.terms, (term) => Number(!term.includes(' ')));
  const starts = new Int32Array(index.starts.length);
  const ids = new Int32Array(index.ids.length);
  const counts = new Uint8Array(index.ids.length);
  let kept = 0;
  for (let statement = 1; statement < starts.length; statement++) {
    for (let at = index.starts[statement - 1]!; at < index.starts[statement]!; at++) {
      if (!isUnigram[index.ids[at]!]) continue;
      ids[kept] = index.ids[at]!;
      counts[kept++] = index.counts[at]!;
    }
    starts[statement] = kept;
  }
  const counted = { starts, ids: ids.slice(0, kept), counts: counts.slice(0, kept) };
  return indexTerms({ terms: index.terms, ...counted }, index.known);
}

/** The terms keep their ids. */
export function unigramsOf(index: TermIndex): TermIndex {
  if (!known.has(index.weights)) known.set(index.weights, withoutBigrams(index));
  return { ...known.get(index.weights)!, size: index.size };
}

/** The part of a vector that lies on unigrams with more than `holders` holders, at unit length. */
export function unigramVector(
  unigrams: TermIndex,
  { ids, weights }: SparseVector,
  holders: number,
): SparseVector {
  const kept = [...ids.keys()].filter(
    (at) => postingsEnd(unigrams, ids[at]!) - unigrams.postings.starts[ids[at]!]! > holders,
  );
  const length = Math.sqrt(kept.reduce((sum, at) => sum + weights[at]! ** 2, 0));
  return {
    ids: Int32Array.from(kept, (at) => ids[at]!),
    weights: Float32Array.from(kept, (at) => weights[at]! / length),
  };
}

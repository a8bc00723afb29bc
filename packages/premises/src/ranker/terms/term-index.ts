// An inverted index of statements' terms, with TF-IDF cosines and BM25.
import { zeros } from '../arrays.ts';
import { placeOf, type TermSlots } from './term-slots.ts';
import { termIds, type TermCounts } from './term-counts.ts';

export interface SparseVector {
  ids: Int32Array;
  weights: Float32Array;
}

export interface TermIndex extends TermCounts {
  /** Only this many statements, from the first, are searched. */
  size: number;
  /** This many, from the first, decide the terms' weights. */
  known: number;
  idf: Float32Array;
  /** The idf of a term that one statement holds. */
  rarest: number;
  /** TF-IDF weights of unit length for each statement, beside `ids`. */
  weights: Float32Array;
  /** The transpose: for each term, the statements that hold it. */
  postings: {
    starts: Int32Array;
    statements: Int32Array;
    weights: Float32Array;
    counts: Uint8Array;
  };
  /** The number of terms in each statement, over the mean number. */
  relativeLengths: Float32Array;
}

function tally(terms: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, Math.min(255, (counts.get(term) ?? 0) + 1));
  return counts;
}

const dampedCounts = Float32Array.from({ length: 256 }, (_, count) => 1 + Math.log(count));

/**
 * Weights are scikit-learn's with `sublinear_tf`: (1 + ln count) × (1 + ln((1 + N) / (1 + df))).
 * With `known`, only the first so many statements count in N, df and the mean length, so that no
 * statement's weights depend on one after those.
 */
export function indexTerms(counted: TermCounts, known?: number): TermIndex {
  const { terms, starts, ids, counts } = counted;
  const size = starts.length - 1;
  const total = known ?? size;
  const postings = {
    starts: new Int32Array(terms.length + 1),
    statements: new Int32Array(ids.length),
    weights: new Float32Array(ids.length),
    counts: new Uint8Array(ids.length),
  };
  for (let at = 0; at < ids.length; at++) postings.starts[ids[at]! + 1]!++;
  const holders = postings.starts.slice(1);
  for (let at = starts[total]!; at < ids.length; at++) holders[ids[at]!]!--;
  const idf = new Float32Array(terms.length);
  for (let id = 0; id < terms.length; id++) {
    idf[id] = 1 + Math.log((1 + total) / (1 + Math.max(1, holders[id]!)));
    postings.starts[id + 1]! += postings.starts[id]!;
  }
  const weights = new Float32Array(ids.length);
  const lengths = new Float32Array(size);
  const free = postings.starts.slice();
  for (let statement = 0; statement < size; statement++) {
    let squares = 0;
    for (let at = starts[statement]!; at < starts[statement + 1]!; at++) {
      weights[at] = dampedCounts[counts[at]!]! * idf[ids[at]!]!;
      squares += weights[at]! * weights[at]!;
      lengths[statement]! += counts[at]!;
    }
    const norm = Math.sqrt(squares);
    for (let at = starts[statement]!; at < starts[statement + 1]!; at++) {
      weights[at]! /= norm;
      const slot = free[ids[at]!]!++;
      postings.statements[slot] = statement;
      postings.weights[slot] = weights[at]!;
      postings.counts[slot] = counts[at]!;
    }
  }
  const meanLength =
    lengths.subarray(0, total).reduce((sum, length) => sum + length, 0) / total || 1;
  const relativeLengths = lengths.map((length) => length / meanLength);
  const rarest = 1 + Math.log((1 + total) / 2);
  return { ...counted, size, known: total, idf, rarest, weights, postings, relativeLengths };
}

/** Where a term's postings end, among the statements that are searched. */
export function postingsEnd({ size, starts, postings }: TermIndex, id: number): number {
  let [low, high] = [postings.starts[id]!, postings.starts[id + 1]!];
  if (size === starts.length - 1) return high;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (postings.statements[middle]! < size) low = middle + 1;
    else high = middle;
  }
  return high;
}

export function vectorOf(index: TermIndex, statement: number): SparseVector {
  const [start, end] = [index.starts[statement], index.starts[statement + 1]];
  return { ids: index.ids.subarray(start, end), weights: index.weights.subarray(start, end) };
}

/**
 * The vector of a new text. A term that no statement holds counts towards its length, as it would
 * if the text were in the library: training saw only such texts.
 */
export function vectorise(index: TermIndex, terms: readonly string[]): SparseVector {
  const ids: number[] = [];
  const weights: number[] = [];
  const idOf = termIds(index);
  let squares = 0;
  for (const [term, count] of tally(terms)) {
    const id = idOf.get(term);
    const weight = dampedCounts[count]! * (id === undefined ? index.rarest : index.idf[id]!);
    squares += weight * weight;
    if (id === undefined) continue;
    ids.push(id);
    weights.push(weight);
  }
  const norm = Math.sqrt(squares);
  return { ids: Int32Array.from(ids), weights: Float32Array.from(weights, (w) => w / norm) };
}

/** The dot product of `query` with every statement's vector. */
export function cosines(index: TermIndex, query: SparseVector): Float32Array {
  const { starts, statements, weights } = index.postings;
  const scores = zeros(index.size);
  for (let i = 0; i < query.ids.length; i++) {
    const weight = query.weights[i]!;
    const end = postingsEnd(index, query.ids[i]!);
    let at = starts[query.ids[i]!]!;
    // Training spends more time here than anywhere else, and four at a turn are quicker.
    for (; at + 3 < end; at += 4) {
      scores[statements[at]!]! += weight * weights[at]!;
      scores[statements[at + 1]!]! += weight * weights[at + 1]!;
      scores[statements[at + 2]!]! += weight * weights[at + 2]!;
      scores[statements[at + 3]!]! += weight * weights[at + 3]!;
    }
    for (; at < end; at++) scores[statements[at]!]! += weight * weights[at]!;
  }
  return scores;
}

/** For every statement, the share of its squared weight that lies on the query's terms. */
export function coverage(index: TermIndex, query: SparseVector): Float32Array {
  const { starts, statements, weights } = index.postings;
  const scores = zeros(index.size);
  for (const id of query.ids) {
    const end = postingsEnd(index, id);
    for (let at = starts[id]!; at < end; at++) {
      scores[statements[at]!]! += weights[at]! * weights[at]!;
    }
  }
  return scores;
}

/** Returns `coverage` for one statement at a time. `places` are those of the query's `count` terms. */
export function coverageOfOne(
  { starts, ids, weights }: TermIndex,
  places: TermSlots,
  count: number,
): (statement: number) => number {
  const held = new Float32Array(count + 1);
  return (statement) => {
    for (let at = starts[statement]!; at < starts[statement + 1]!; at++)
      held[placeOf(places, ids[at]!)] = weights[at]!;
    // In the query's order, which gives the same last digits as `coverage`.
    let sum = 0;
    for (let place = 1; place <= count; place++) {
      sum = Math.fround(sum + held[place]! * held[place]!);
      held[place] = 0;
    }
    return sum;
  };
}

/** Okapi BM25 with Lucene's idf and constants. Each distinct term of the query counts once. */
export function bm25(index: TermIndex, query: SparseVector): Float32Array {
  const [k1, b] = [1.2, 0.75];
  const { starts, statements, counts } = index.postings;
  const { relativeLengths } = index;
  const scores = zeros(index.size);
  for (const id of query.ids) {
    const [start, end] = [starts[id]!, postingsEnd(index, id)];
    const idf = Math.log(1 + (index.size - (end - start) + 0.5) / (end - start + 0.5));
    for (let at = start; at < end; at++) {
      const statement = statements[at]!;
      const saturation = k1 * (1 - b + b * relativeLengths[statement]!);
      scores[statement]! += (idf * counts[at]! * (k1 + 1)) / (counts[at]! + saturation);
    }
  }
  return scores;
}

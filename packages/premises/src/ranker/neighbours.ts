// A conjecture's nearest neighbours in the library, and the weights of their votes.
import { intZeros, scattered, zeros } from './arrays.ts';
import type { Graph } from './graph.ts';
import { sumOverCiters } from './graph-sums.ts';
import { vectorOf, type SparseVector, type TermIndex } from './terms/term-index.ts';
import { top } from './top.ts';

/** The `count` statements most like the conjecture, among those that cite something. */
export function nearestConjectures(
  graph: Graph,
  similarity: Float32Array,
  count: number,
): number[] {
  return top(similarity, count, 0, graph.premiseCounts);
}

/** Each neighbour gives its premises the cube of its similarity. */
export function cubedVotes(
  graph: Graph,
  similarity: Float32Array,
  neighbours: number[],
): Float32Array {
  const weights = scattered(similarity.length, neighbours, (at) => similarity[at]! ** 3);
  return sumOverCiters(graph, weights);
}

/** Solves `matrix × x = values` by Cholesky's method, reading and overwriting the lower triangle. */
function solve(matrix: Float64Array, values: Float64Array): void {
  const n = values.length;
  for (let i = 0; i < n; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = matrix[i * n + j]!;
      for (let k = 0; k < j; k++) rest -= matrix[i * n + k]! * matrix[j * n + k]!;
      matrix[i * n + j] = i === j ? Math.sqrt(rest) : rest / matrix[j * n + j]!;
    }
    for (let k = 0; k < i; k++) values[i]! -= matrix[i * n + k]! * values[k]!;
    values[i]! /= matrix[i * n + i]!;
  }
  for (let i = n - 1; i >= 0; i--) {
    for (let k = i + 1; k < n; k++) values[i]! -= matrix[k * n + i]! * values[k]!;
    values[i]! /= matrix[i * n + i]!;
  }
}

/** One zero for each term, reused because a library has hundreds of thousands of terms. */
let termZeros = new Float32Array(0);

/** Whoever writes to them sets them back to zero. */
export function denseZeros(index: TermIndex): Float32Array {
  if (termZeros.length < index.terms.length) termZeros = new Float32Array(index.terms.length);
  return termZeros;
}

/** The statements' cosines with each other, below the diagonal. Only shared terms are multiplied. */
function gramOf(index: TermIndex, statements: number[]): Float64Array {
  const { starts, ids, weights } = index;
  const n = statements.length;
  const gram = new Float64Array(n * n);
  // For each term, a chain of the entries that hold it so far. Entry 0 ends a chain.
  const room = statements.reduce((sum, at) => sum + starts[at + 1]! - starts[at]!, 1);
  const [earlier, holder, weightOf] = [intZeros(room), intZeros(room), zeros(room)];
  const latest = denseZeros(index);
  for (let i = 0, entry = 1; i < n; i++) {
    const end = starts[statements[i]! + 1]!;
    for (let at = starts[statements[i]!]!; at < end; at++, entry++) {
      const weight = weights[at]!;
      earlier[entry] = latest[ids[at]!]!;
      for (let other = earlier[entry]!; other !== 0; other = earlier[other]!)
        gram[i * n + holder[other]!]! += weight * weightOf[other]!;
      holder[entry] = i;
      weightOf[entry] = weight;
      latest[ids[at]!] = entry;
    }
  }
  for (const statement of statements)
    for (let at = starts[statement]!; at < starts[statement + 1]!; at++) latest[ids[at]!] = 0;
  return gram;
}

/**
 * The weights with which the neighbours' vectors best add up to the conjecture's (ridge
 * regression). Ten near copies of one statement then share one vote instead of having ten.
 */
export function ridgeWeights(
  index: TermIndex,
  similarity: Float32Array,
  neighbours: number[],
  ridge: number,
): Float32Array {
  const n = neighbours.length;
  const gram = gramOf(index, neighbours);
  for (let i = 0; i < n; i++) gram[i * n + i] = 1 + ridge;
  const solution = Float64Array.from(neighbours, (neighbour) => similarity[neighbour]!);
  solve(gram, solution);
  return scattered(index.size, neighbours, (_, i) => solution[i]!);
}

/** The heaviest terms of the weighted sum of the `count` heaviest statements, at unit length. */
export function centroid(index: TermIndex, weights: Float32Array, count: number): SparseVector {
  const dense = denseZeros(index);
  const touched: number[] = [];
  for (const statement of top(weights, count)) {
    const vector = vectorOf(index, statement);
    for (let i = 0; i < vector.ids.length; i++) {
      const id = vector.ids[i]!;
      if (dense[id] === 0) touched.push(id);
      dense[id]! += weights[statement]! * vector.weights[i]!;
    }
  }
  const sums = zeros(touched.length);
  for (let i = 0; i < touched.length; i++) {
    sums[i] = dense[touched[i]!]!;
    dense[touched[i]!] = 0;
  }
  const kept = top(sums, 100);
  const norm = Math.hypot(...kept.map((i) => sums[i]!));
  return {
    ids: Int32Array.from(kept, (i) => touched[i]!),
    weights: Float32Array.from(kept, (i) => sums[i]! / norm),
  };
}

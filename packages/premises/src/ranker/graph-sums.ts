// Sums and walks along the edges of the citation graph.
import { scattered, sparse, supportOf, zeros } from './arrays.ts';
import type { Adjacency, Graph } from './graph.ts';

type ByStatement = (statement: number) => number;

/** Each statement of a sparse array adds its value to the sums of its neighbours. */
function spreadFew(
  lists: Adjacency,
  values: Float32Array,
  support: readonly number[],
): Float32Array {
  const { starts, counts, neighbours } = lists;
  const sums = zeros(values.length);
  const isReached = marks(values.length);
  const reached: number[] = [];
  // In ascending order, so that the sums have the same last digits as those of `spreadAll`.
  const ascending = new Int32Array(support).sort();
  for (let i = 0; i < ascending.length; i++) {
    const statement = ascending[i]!;
    const end = starts[statement]! + (counts[statement]! | 0);
    for (let at = starts[statement]!; at < end; at++) {
      const neighbour = neighbours[at]!;
      sums[neighbour]! += values[statement]!;
      if (isReached[neighbour] === 0) reached.push(neighbour);
      isReached[neighbour] = 1;
    }
  }
  for (const statement of reached) isReached[statement] = 0;
  return sparse(sums, reached);
}

let unmarked = new Uint8Array(0);

/** A zero for each statement. Whoever writes to them sets them back. */
function marks(size: number): Uint8Array {
  if (unmarked.length < size) unmarked = new Uint8Array(size);
  return unmarked;
}

function spreadAll(sources: Int32Array, targets: Int32Array, values: Float32Array): Float32Array {
  const sums = zeros(values.length);
  for (let edge = 0; edge < sources.length; edge++)
    sums[targets[edge]!]! += values[sources[edge]!]!;
  return sums;
}

/** For each statement, the sum of `values` over the statements that cite it. */
export function sumOverCiters({ from, to, premises }: Graph, values: Float32Array): Float32Array {
  const support = supportOf(values);
  return support ? spreadFew(premises, values, support) : spreadAll(from, to, values);
}

/** For each statement, the sum of `values` over its premises. */
export function sumOverPremises({ from, to, citers }: Graph, values: Float32Array): Float32Array {
  const support = supportOf(values);
  return support ? spreadFew(citers, values, support) : spreadAll(to, from, values);
}

/** Returns a function that sums `values` over one statement's `graph.citers` or `graph.premises`. */
export function sumOver(
  { starts, counts, neighbours }: Adjacency,
  values: Float32Array,
): ByStatement {
  return (statement) => {
    const end = starts[statement]! + (counts[statement]! | 0);
    let sum = 0;
    for (let at = starts[statement]!; at < end; at++)
      sum = Math.fround(sum + values[neighbours[at]!]!);
    return sum;
  };
}

/** The same for the mean, which is −1 for a statement with no such neighbour. */
export function meanOver(lists: Adjacency, values: Float32Array): ByStatement {
  const sum = sumOver(lists, values);
  return (statement) => (lists.counts[statement] ? sum(statement) / lists.counts[statement] : -1);
}

/** Returns a function that gives the highest of `values` over a statement's citers, and at least 0. */
export function bestCiter({ citers }: Graph, values: Float32Array): ByStatement {
  const { starts, counts, neighbours } = citers;
  return (statement) => {
    const end = starts[statement]! + (counts[statement]! | 0);
    let best = 0;
    for (let at = starts[statement]!; at < end; at++)
      if (values[neighbours[at]!]! > best) best = values[neighbours[at]!]!;
    return best;
  };
}

/** `bestCiter` for every statement at once. */
export function maxOverCiters({ from, to }: Graph, values: Float32Array): Float32Array {
  const maxima = zeros(values.length);
  for (let edge = 0; edge < from.length; edge++) {
    if (values[from[edge]!]! > maxima[to[edge]!]!) maxima[to[edge]!] = values[from[edge]!]!;
  }
  return maxima;
}

/** √(1 + degree) for the usual degrees, which is quicker than a root for each statement. */
const roots = Float64Array.from({ length: 256 }, (_, degree) => Math.sqrt(degree + 1));

/** `values` over the square root of one more than each degree, so that hubs do not drown the rest. */
export function damped(values: Float32Array, degrees: Float32Array): Float32Array {
  const support = supportOf(values);
  if (support)
    return scattered(values.length, support, (at) => values[at]! / Math.sqrt(degrees[at]! + 1));
  const result = zeros(values.length);
  for (let at = 0; at < values.length; at++) {
    const degree = degrees[at]! | 0;
    result[at] = values[at]! / (degree < roots.length ? roots[degree]! : Math.sqrt(degree + 1));
  }
  return result;
}

/** Each statement's mass, divided among its citations in either direction and itself. */
function sharesOf(
  { timesCited, premiseCounts }: Graph,
  mass: Float32Array,
  total: number,
): Float32Array {
  const shares = zeros(mass.length);
  for (let at = 0; at < mass.length; at++)
    shares[at] = mass[at]! / (total * (timesCited[at]! + premiseCounts[at]! + 1));
  return shares;
}

/** A statement keeps one share, and sends one along each of its citations. */
function massAfterStep({ from, to }: Graph, shares: Float32Array): Float32Array {
  const mass = zeros(shares.length);
  mass.set(shares);
  for (let edge = 0; edge < from.length; edge++) {
    const conjecture = from[edge]!;
    const premise = to[edge]!;
    mass[premise]! += shares[conjecture]!;
    mass[conjecture]! += shares[premise]!;
  }
  return mass;
}

/**
 * Where a random walk along citations, in either direction, stands after `steps` steps from a start
 * drawn by the squares of `seeds`. Dividing by degree leaves nearness and takes out popularity.
 */
export function walk(graph: Graph, seeds: Float32Array, steps: number): Float32Array {
  const squares = zeros(seeds.length);
  let total = 0;
  for (let at = 0; at < seeds.length; at++) {
    const square = seeds[at]! * seeds[at]!;
    squares[at] = square;
    total += square;
  }
  let shares = sharesOf(graph, squares, total || 1);
  for (let step = 0; step < steps; step++)
    shares = sharesOf(graph, massAfterStep(graph, shares), 1);
  return shares;
}

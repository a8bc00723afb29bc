// The citation graph, and sums and walks along its edges.
import type { Citations } from '../library/task.ts';
import { intZeros, scattered, sparse, supportOf, zeros } from './arrays.ts';

/** For each statement, its `counts[s]` neighbours in ascending order, from `starts[s]` on. */
interface Adjacency {
  starts: Int32Array;
  counts: Float32Array;
  neighbours: Int32Array;
}

/** Citation `e` leads from the conjecture `from[e]` to its premise `to[e]`. They are sorted by `from`. */
export interface Graph {
  from: Int32Array;
  to: Int32Array;
  timesCited: Float32Array;
  premiseCounts: Float32Array;
  premises: Adjacency;
  citers: Adjacency;
}

type ByStatement = (statement: number) => number;

function adjacency(sources: Int32Array, targets: Int32Array, size: number): Adjacency {
  const counts = new Float32Array(size);
  for (const source of sources) counts[source]!++;
  const starts = new Int32Array(size + 1);
  for (let at = 0; at < size; at++) starts[at + 1] = starts[at]! + counts[at]!;
  const neighbours = new Int32Array(sources.length);
  const free = starts.slice();
  sources.forEach((source, edge) => (neighbours[free[source]!++] = targets[edge]!));
  return { starts, counts, neighbours };
}

function joined(from: Int32Array, to: Int32Array, premises: Adjacency, citers: Adjacency): Graph {
  return { from, to, timesCited: citers.counts, premiseCounts: premises.counts, premises, citers };
}

export function graphOf(citations: Citations): Graph {
  const size = citations.length;
  const from = new Int32Array(citations.flatMap((premises, at) => premises.map(() => at)));
  const to = new Int32Array(citations.flat());
  return joined(from, to, adjacency(from, to, size), adjacency(to, from, size));
}

function neighboursOf({ starts, counts, neighbours }: Adjacency, statement: number): Int32Array {
  return neighbours.subarray(starts[statement], starts[statement]! + counts[statement]!);
}

export const citersOf = ({ citers }: Graph, statement: number): Int32Array =>
  neighboursOf(citers, statement);

export const premisesOf = ({ premises }: Graph, statement: number): Int32Array =>
  neighboursOf(premises, statement);

/** The first `size` statements' counts, as a copy that may be changed. */
function withOwnCounts({ starts, counts, neighbours }: Adjacency, size: number): Adjacency {
  const own = zeros(size);
  own.set(counts.subarray(0, size));
  return { starts, counts: own, neighbours };
}

/** `statement` loses its neighbours, and leaves the lists of the `holders`. */
function unlisted(lists: Adjacency, statement: number, holders: Int32Array): Adjacency {
  const changed = withOwnCounts(lists, lists.counts.length);
  changed.neighbours = intZeros(lists.neighbours.length);
  changed.neighbours.set(lists.neighbours);
  for (const holder of holders) {
    const list = neighboursOf(changed, holder);
    const place = list.indexOf(statement);
    list.copyWithin(place, place + 1);
    changed.counts[holder]!--;
  }
  changed.counts[statement] = 0;
  return changed;
}

/** The citations among the first `size` statements, but for those of and to the statement `left`. */
function edgesAmong(graph: Graph, size: number, left: number): [Int32Array, Int32Array] {
  const { from, to } = graph;
  const [keptFrom, keptTo] = [intZeros(from.length), intZeros(to.length)];
  let kept = 0;
  for (let edge = 0; edge < from.length; edge++) {
    const source = from[edge]!;
    const target = to[edge]!;
    if (source >= size) break;
    if (source === left || target === left || target >= size) continue;
    keptFrom[kept] = source;
    keptTo[kept++] = target;
  }
  return [keptFrom.subarray(0, kept), keptTo.subarray(0, kept)];
}

/** The graph as it was before `statement` was proved or cited. */
export function without(graph: Graph, statement: number): Graph {
  if (!graph.timesCited[statement] && !graph.premiseCounts[statement]) return graph;
  return joined(
    ...edgesAmong(graph, graph.timesCited.length, statement),
    unlisted(graph.premises, statement, citersOf(graph, statement)),
    unlisted(graph.citers, statement, premisesOf(graph, statement)),
  );
}

/** The graph of the first `size` statements. The lists ascend, so they only get shorter. */
export function amongFirst(graph: Graph, size: number): Graph {
  const { from, to } = graph;
  const [premises, citers] = [
    withOwnCounts(graph.premises, size),
    withOwnCounts(graph.citers, size),
  ];
  for (let edge = 0; edge < from.length; edge++) {
    if (from[edge]! >= size) {
      if (to[edge]! < size) citers.counts[to[edge]!]!--;
    } else if (to[edge]! >= size) premises.counts[from[edge]!]!--;
  }
  return joined(...edgesAmong(graph, size, -1), premises, citers);
}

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

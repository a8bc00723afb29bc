// The citation graph, and sums and walks along its edges.
import type { Citations } from '../library/task.ts';

/** Citation `e` leads from the conjecture `from[e]` to its premise `to[e]`. */
export interface Graph {
  from: Int32Array;
  to: Int32Array;
  timesCited: Float32Array;
  premiseCounts: Float32Array;
}

function withDegrees(from: Int32Array, to: Int32Array, size: number): Graph {
  const timesCited = new Float32Array(size);
  const premiseCounts = new Float32Array(size);
  for (let edge = 0; edge < from.length; edge++) {
    premiseCounts[from[edge]!]!++;
    timesCited[to[edge]!]!++;
  }
  return { from, to, timesCited, premiseCounts };
}

export function graphOf(citations: Citations): Graph {
  const from = citations.flatMap((premises, conjecture) => premises.map(() => conjecture));
  return withDegrees(Int32Array.from(from), Int32Array.from(citations.flat()), citations.length);
}

/** The citations among the first `size` statements, but for those of and to the statement `left`. */
function subgraph(graph: Graph, size: number, left: number): Graph {
  const from = new Int32Array(graph.from.length);
  const to = new Int32Array(graph.to.length);
  let kept = 0;
  for (let edge = 0; edge < from.length && graph.from[edge]! < size; edge++) {
    if (graph.from[edge] === left || graph.to[edge] === left || graph.to[edge]! >= size) continue;
    from[kept] = graph.from[edge]!;
    to[kept++] = graph.to[edge]!;
  }
  return withDegrees(from.subarray(0, kept), to.subarray(0, kept), size);
}

/** The graph as it was before `statement` was proved or cited. */
export function without(graph: Graph, statement: number): Graph {
  if (!graph.timesCited[statement] && !graph.premiseCounts[statement]) return graph;
  return subgraph(graph, graph.timesCited.length, statement);
}

/** The graph of the first `size` statements. */
export const amongFirst = (graph: Graph, size: number): Graph => subgraph(graph, size, -1);

/** Returns a function that lists the statements which cite one, ascending. */
export function citersOf({ from, to, timesCited }: Graph): (statement: number) => Int32Array {
  const ends = new Int32Array(timesCited.length + 1);
  for (let at = 1; at < timesCited.length; at++) ends[at + 1] = ends[at]! + timesCited[at - 1]!;
  const citers = new Int32Array(from.length);
  for (let edge = 0; edge < from.length; edge++) citers[ends[to[edge]! + 1]!++] = from[edge]!;
  return (statement) => citers.subarray(ends[statement], ends[statement + 1]);
}

function sumAlong(from: Int32Array, to: Int32Array, values: Float32Array): Float32Array {
  const sums = new Float32Array(values.length);
  for (let edge = 0; edge < from.length; edge++) sums[to[edge]!]! += values[from[edge]!]!;
  return sums;
}

/** For each statement, the sum of `values` over the statements that cite it. */
export function sumOverCiters({ from, to }: Graph, values: Float32Array): Float32Array {
  return sumAlong(from, to, values);
}

/** For each statement, the sum of `values` over its premises. */
export function sumOverPremises({ from, to }: Graph, values: Float32Array): Float32Array {
  return sumAlong(to, from, values);
}

export function maxOverCiters({ from, to }: Graph, values: Float32Array): Float32Array {
  const maxima = new Float32Array(values.length);
  for (let edge = 0; edge < from.length; edge++) {
    if (values[from[edge]!]! > maxima[to[edge]!]!) maxima[to[edge]!] = values[from[edge]!]!;
  }
  return maxima;
}

/** `values` with 0 for each statement that cites nothing. */
export function amongConjectures({ premiseCounts }: Graph, values: Float32Array): Float32Array {
  const kept = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) if (premiseCounts[at]! > 0) kept[at] = values[at]!;
  return kept;
}

/** `values` over the square root of one more than each degree, so that hubs do not drown the rest. */
export function damped(values: Float32Array, degrees: Float32Array): Float32Array {
  const result = new Float32Array(values.length);
  for (let at = 0; at < values.length; at++) {
    if (values[at] !== 0) result[at] = values[at]! / Math.sqrt(degrees[at]! + 1);
  }
  return result;
}

/**
 * Where a random walk along citations, in either direction, stands after `steps` steps from a start
 * drawn by the squares of `seeds`. Dividing by degree leaves nearness and takes out popularity.
 */
export function walk(graph: Graph, seeds: Float32Array, steps: number): Float32Array {
  const { from, to, timesCited, premiseCounts } = graph;
  const mass = new Float32Array(seeds.length);
  const share = new Float32Array(seeds.length);
  let total = 0;
  for (let at = 0; at < mass.length; at++) {
    const square = seeds[at]! * seeds[at]!;
    mass[at] = square;
    total += square;
  }
  for (let step = 0; step <= steps; step++) {
    const scale = step === 0 && total > 0 ? total : 1;
    for (let at = 0; at < mass.length; at++) {
      share[at] = mass[at]! / (scale * (timesCited[at]! + premiseCounts[at]! + 1));
    }
    // A statement keeps one share, and sends one along each of its citations.
    mass.set(share);
    for (let edge = 0; step < steps && edge < from.length; edge++) {
      mass[to[edge]!]! += share[from[edge]!]!;
      mass[from[edge]!]! += share[to[edge]!]!;
    }
  }
  return share;
}

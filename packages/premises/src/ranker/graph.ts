// The citation graph, and sums and walks along its edges.
import type { Citations } from '../library/task.ts';

/** For each statement, its neighbours in ascending order, from `starts[s]` up to `starts[s + 1]`. */
interface Adjacency {
  starts: Int32Array;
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

function startsOf(degrees: Float32Array): Int32Array {
  const starts = new Int32Array(degrees.length + 1);
  for (let at = 0; at < degrees.length; at++) starts[at + 1] = starts[at]! + degrees[at]!;
  return starts;
}

function withDegrees(from: Int32Array, to: Int32Array, size: number): Graph {
  const timesCited = new Float32Array(size);
  const premiseCounts = new Float32Array(size);
  for (let edge = 0; edge < from.length; edge++) {
    premiseCounts[from[edge]!]!++;
    timesCited[to[edge]!]!++;
  }
  const citers = { starts: startsOf(timesCited), neighbours: new Int32Array(from.length) };
  const free = citers.starts.slice();
  for (let edge = 0; edge < from.length; edge++)
    citers.neighbours[free[to[edge]!]!++] = from[edge]!;
  const premises = { starts: startsOf(premiseCounts), neighbours: to };
  return { from, to, timesCited, premiseCounts, premises, citers };
}

export function graphOf(citations: Citations): Graph {
  const edges = citations.reduce((sum, premises) => sum + premises.length, 0);
  const [from, to] = [new Int32Array(edges), new Int32Array(edges)];
  let edge = 0;
  citations.forEach((premises, conjecture) => {
    for (const premise of premises) {
      from[edge] = conjecture;
      to[edge++] = premise;
    }
  });
  return withDegrees(from, to, citations.length);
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

export function citersOf({ citers: { starts, neighbours } }: Graph, statement: number): Int32Array {
  return neighbours.subarray(starts[statement], starts[statement + 1]);
}

/** Each statement adds its value to the sums of its neighbours. Most values are 0, and cost little. */
function spreadTo({ starts, neighbours }: Adjacency, values: Float32Array): Float32Array {
  const sums = new Float32Array(values.length);
  for (let statement = 0; statement < values.length; statement++) {
    const value = values[statement]!;
    if (value === 0) continue;
    for (let at = starts[statement]!, end = starts[statement + 1]!; at < end; at++)
      sums[neighbours[at]!]! += value;
  }
  return sums;
}

/** For each statement, the sum of `values` over the statements that cite it. */
export function sumOverCiters({ premises }: Graph, values: Float32Array): Float32Array {
  return spreadTo(premises, values);
}

/** For each statement, the sum of `values` over its premises. */
export function sumOverPremises({ citers }: Graph, values: Float32Array): Float32Array {
  return spreadTo(citers, values);
}

/** Returns a function that gives the mean of `values` over a statement's citers, or −1 if it has none. */
export function meanOverCiters(graph: Graph, values: Float32Array): (statement: number) => number {
  const { starts, neighbours } = graph.citers;
  return (statement) => {
    let sum = 0;
    for (let at = starts[statement]!; at < starts[statement + 1]!; at++)
      sum = Math.fround(sum + values[neighbours[at]!]!);
    return graph.timesCited[statement] ? sum / graph.timesCited[statement] : -1;
  };
}

/** Returns a function that gives the highest of `values` over a statement's citers, and at least 0. */
export function bestCiter({ citers }: Graph, values: Float32Array): (statement: number) => number {
  const { starts, neighbours } = citers;
  return (statement) => {
    let best = 0;
    for (let at = starts[statement]!; at < starts[statement + 1]!; at++)
      if (values[neighbours[at]!]! > best) best = values[neighbours[at]!]!;
    return best;
  };
}

/** `bestCiter` for every statement at once. */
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

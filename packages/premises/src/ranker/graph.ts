// The citation graph, whole or as it was before a statement.
import type { Citations } from '../library/task.ts';
import { intZeros, zeros } from './arrays.ts';

/** For each statement, its `counts[s]` neighbours in ascending order, from `starts[s]` on. */
export interface Adjacency {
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

// What a signal is: one kind of evidence that a statement is a premise, as columns of numbers.
import { supportOf } from './arrays.ts';
import { without, type Graph } from './graph.ts';
import type { Conjecture } from './conjecture.ts';
import type { Space } from './space.ts';
import { highest } from './top.ts';

/** A conjecture, and the library in which its premises are sought. */
export interface Query {
  space: Space;
  conjecture: Conjecture;
  /** The citations that a signal may use. `space.graph` would give away the answer. */
  graph: Graph;
  /** Only for a signal that comes `afterBlend`. */
  blend?: Float32Array;
  /** The results of `oncePerQuery`'s functions. */
  cache: Map<unknown, unknown>;
}

export function queryOf(space: Space, conjecture: Conjecture): Query {
  // Leave one out: a training conjecture must look as a new one will, with no citation of its own.
  return { space, conjecture, graph: without(space.graph, conjecture.self), cache: new Map() };
}

/** For work that several signals need. They all get the same result, so none may change it. */
export function oncePerQuery<T>(compute: (query: Query) => T): (query: Query) => T {
  return (query) => {
    if (!query.cache.has(compute)) query.cache.set(compute, compute(query));
    return query.cache.get(compute) as T;
  };
}

/** A column that is quick to give for a few statements, and has another way to give them all. */
export interface OnDemand {
  one(statement: number): number;
  all(): Float32Array | Float64Array;
}

/** `values × scale`, over `per` where that is given. Only the rows that are asked for are worked out. */
interface Scaled {
  values: Float32Array | OnDemand;
  scale: number;
  per: Float32Array | undefined;
}

/**
 * A column's number for each statement, or one number for them all. A function is asked only about
 * the shortlist, unless its column has a weight in the blend.
 */
export type Values = Float32Array | OnDemand | Scaled | number | ((statement: number) => number);

const faint = 0.05;

/** As a share of the best statement's value. The floor keeps faint evidence faint. */
export function relative(values: Float32Array, floor: number = faint): Values {
  return { values, scale: 1 / (highest(values) + floor), per: undefined };
}

/** `relative`, for a column whose best value is known without working out the others. */
export function relativeTo(best: number, values: OnDemand): Values {
  return { values, scale: 1 / (best + faint), per: undefined };
}

/** Each sum over its count, and −1 where the count is 0. */
export function mean(sums: Float32Array, counts: Float32Array): Values {
  return { values: sums, scale: 1, per: counts };
}

export function valueOf(column: Values, statement: number): number {
  if (typeof column === 'number') return column;
  if (typeof column === 'function') return column(statement);
  if (column instanceof Float32Array) return column[statement]!;
  if ('one' in column) return column.one(statement);
  const { values, scale, per } = column;
  const value = scale * valueOf(values, statement);
  if (!per) return value;
  return per[statement] ? value / per[statement] : -1;
}

function addArray(sums: Float32Array, values: Float32Array, weight: number): void {
  const support = supportOf(values);
  if (support) for (const at of support) sums[at]! += weight * values[at]!;
  else for (let at = 0; at < sums.length; at++) sums[at]! += weight * values[at]!;
}

/** Adds `weight` times the column to `sums`. This visits every statement, so arrays get quick loops. */
export function addWeighted(sums: Float32Array, column: Values, weight: number): void {
  if (column instanceof Float32Array) addArray(sums, column, weight);
  else if (typeof column === 'object' && 'all' in column) {
    const all = column.all();
    if (all instanceof Float32Array) addArray(sums, all, weight);
    else for (let at = 0; at < sums.length; at++) sums[at]! += weight * all[at]!;
  } else if (typeof column === 'object' && !column.per) {
    addWeighted(sums, column.values, weight * column.scale);
  } else for (let at = 0; at < sums.length; at++) sums[at]! += weight * valueOf(column, at);
}

export interface Signal<Name extends string = string> {
  /**
   * Each column's name, and its weight in the blend that picks the shortlist and that ranks a library
   * without citations. Only the trees see a column of weight 0. The weights are rounded from a softmax
   * regression on PS-ProofWiki's train split, with all, a tenth and none of its citations in the graph.
   *
   * Stored indices refer to these names, so a column that is computed differently needs a new one.
   */
  columns: Record<Name, number>;
  /** The weights that differ in a library with an order, from a like regression on LaTeX. */
  orderedWeights?: Partial<Record<NoInfer<Name>, number>>;
  /** Such a signal is given the blend of the others, and has no weight in it. */
  afterBlend?: true;
  /** Whether a library has what the signal needs. By default every library has. */
  suits?(space: Space): boolean;
  /** Computes the columns for one conjecture. */
  prepare(query: Query): Record<NoInfer<Name>, Values>;
}

/** Has the compiler check that `prepare` computes every column. */
export function defineSignal<Name extends string>(signal: Signal<Name>): Signal<Name> {
  return signal;
}

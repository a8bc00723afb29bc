// The types of a library and of its labelled pairs, and conversions between them.
import type { LibraryOrigin } from './settings.ts';

/** A theorem, definition or axiom: prose with LaTeX between dollars. */
export interface Statement {
  id: string;
  text: string;
  title?: string;
  /** Such as `lemma` or `definition`. */
  kind?: string;
  /** The headings above it, from the outermost: its chapter, its section and so on. */
  section?: readonly string[];
  /** Where it is written. The path is relative to the library's folder. */
  file?: string;
  line?: number;
  /** The labels besides its id that lead to it, such as those of its items and equations. */
  labels?: readonly string[];
  /** In a library of several documents: what the others put before the labels of its own. */
  labelPrefix?: string;
}

/** For each statement, the positions of its premises, ascending and distinct. */
export type Citations = readonly (readonly number[])[];

export interface Library {
  statements: readonly Statement[];
  citations: Citations;
  /** The statements stand in reading order, and each can need only earlier ones. */
  ordered?: boolean;
  /** For each statement, the positions of those that its own text refers to, as against its proof. */
  references?: Citations;
  /** The definitions of the macros that the texts use, as LaTeX. */
  macros?: string;
  embeddings?: Embeddings;
  /** For a library that was read from files. */
  origin?: LibraryOrigin;
}

/** A sentence encoder's vectors of unit length, as [statements, width]. */
export interface Embeddings {
  width: number;
  vectors: Float32Array;
}

/** Two positions among the statements. */
export interface Pair {
  conjecture: number;
  premise: number;
}

export interface LabelledPair extends Pair {
  label: 0 | 1;
}

export const negativeKinds = ['random', 'similar'] as const;
export type NegativeKind = (typeof negativeKinds)[number];

/** A library without its citations, and labelled pairs of its statements. */
export interface PairTask extends Omit<Library, 'citations'> {
  /** Sorted and distinct; see `distinctPairs`. */
  train: readonly LabelledPair[];
  /** Sorted, and repeated as often as published, because the published scores count every row. */
  dev: readonly LabelledPair[];
  test: readonly LabelledPair[];
  trainNegatives: 'published' | 'drawn';
  /** The kind of negatives, where it is known. */
  negatives?: NegativeKind;
}

export const statementsOf = ({ conjecture, premise }: Pair): number[] => [conjecture, premise];

export function sortedPairs(pairs: readonly LabelledPair[]): LabelledPair[] {
  return pairs.toSorted(
    (a, b) => a.conjecture - b.conjecture || a.premise - b.premise || b.label - a.label,
  );
}

/**
 * Each pair once, in an order that says nothing about its label. A pair with both labels is a
 * true premise that was also drawn as a negative, so it stays positive.
 */
export function distinctPairs(pairs: readonly LabelledPair[]): LabelledPair[] {
  return sortedPairs(pairs).filter((pair, i, all) => {
    const before = all[i - 1];
    return before?.conjecture !== pair.conjecture || before.premise !== pair.premise;
  });
}

/** The positive pairs, as a graph over `size` statements. */
export function citationsOf(pairs: readonly LabelledPair[], size: number): number[][] {
  const citations = Array.from({ length: size }, (): number[] => []);
  for (const { conjecture, premise, label } of distinctPairs(pairs)) {
    if (label && premise !== conjecture) citations[conjecture]!.push(premise);
  }
  return citations;
}

/** The positions of the statements that cite something. */
export function conjecturesOf(citations: Citations): number[] {
  return citations.flatMap((premises, conjecture) => (premises.length ? [conjecture] : []));
}

export function citationCounts(citations: Citations): Float32Array {
  const counts = new Float32Array(citations.length);
  for (const premises of citations) for (const premise of premises) counts[premise]!++;
  return counts;
}

/** For each conjecture, the positions of its pairs. */
export function rowsByConjecture(pairs: readonly Pair[]): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  pairs.forEach(({ conjecture }, row) => {
    const rows = groups.get(conjecture);
    if (rows) rows.push(row);
    else groups.set(conjecture, [row]);
  });
  return groups;
}

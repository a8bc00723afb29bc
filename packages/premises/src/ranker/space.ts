// A library as a vector space with a citation graph, and conjectures as vectors in it.
import { graphOf, type Graph } from './graph.ts';
import type { Library, Statement } from '../library/task.ts';
import { eachView, statementTerms, type Views } from './terms.ts';
import {
  countTerms,
  indexTerms,
  vectorise,
  vectorOf,
  type SparseVector,
  type TermCounts,
  type TermIndex,
} from './term-index.ts';

/** All that a method may know: every statement with its terms, and the training citations. */
export interface Space extends Library {
  views: Views<TermIndex>;
  graph: Graph;
}

export interface Conjecture {
  text: string;
  vectors: Views<SparseVector>;
  /** Its position in the library, or −1. Its own citations, to and from, are never evidence. */
  self: number;
}

function countViews(statements: readonly Statement[]): Views<TermCounts> {
  const terms = statementTerms(statements);
  return eachView((view) => countTerms(terms.map((statement) => statement[view])));
}

export function spaceOf(library: Library, counts: Views<TermCounts>): Space {
  const views = eachView((view) => indexTerms(counts[view]));
  return { ...library, views, graph: graphOf(library.citations) };
}

/** Reading a library's formulas takes seconds, and every method and setting needs the same terms. */
const viewsOf = new WeakMap<readonly Statement[], Views<TermIndex>>();

export function librarySpace(library: Library): Space {
  const { statements } = library;
  const views = viewsOf.get(statements) ?? spaceOf(library, countViews(statements)).views;
  viewsOf.set(statements, views);
  return { ...library, views, graph: graphOf(library.citations) };
}

/** A conjecture's words are looked for among the names that other statements define. */
export function knownConjecture({ statements, views }: Space, self: number): Conjecture {
  const words = [...vectorOf(views.words, self).ids].map((id) => views.words.terms[id]!);
  const vectors = eachView((view) => vectorOf(views[view], self));
  const names = vectorise(views.names, words);
  return { text: statements[self]!.text, vectors: { ...vectors, names }, self };
}

export function newConjecture({ views }: Space, text: string): Conjecture {
  const terms = statementTerms([{ text }])[0]!;
  const sought = { ...terms, names: [...new Set(terms.words)] };
  return { text, vectors: eachView((view) => vectorise(views[view], sought[view])), self: -1 };
}

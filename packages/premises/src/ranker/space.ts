import { graphOf, type Graph } from './graph.ts';
import type { Citations, Library, Statement } from '../library/task.ts';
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

/** All that a method may know: every statement's terms, and the training citations. */
export interface Space {
  views: Views<TermIndex>;
  citations: Citations;
  graph: Graph;
}

export interface Conjecture {
  vectors: Views<SparseVector>;
  /** Its position in the library, or −1. Its own citations, to and from, are never evidence. */
  self: number;
}

function countViews(statements: readonly Statement[]): Views<TermCounts> {
  const terms = statementTerms(statements);
  return eachView((view) => countTerms(terms.map((statement) => statement[view])));
}

export function spaceOf(counts: Views<TermCounts>, citations: Citations): Space {
  const views = eachView((view) => indexTerms(counts[view]));
  return { views, citations, graph: graphOf(citations) };
}

/** Reading a library's formulas takes seconds, and every method and setting needs the same terms. */
const viewsOf = new WeakMap<readonly Statement[], Views<TermIndex>>();

export function librarySpace({ statements, citations }: Library): Space {
  const views = viewsOf.get(statements) ?? spaceOf(countViews(statements), citations).views;
  viewsOf.set(statements, views);
  return { views, citations, graph: graphOf(citations) };
}

/** A conjecture's words are looked for among the names that other statements define. */
export function knownConjecture({ views }: Space, self: number): Conjecture {
  const words = [...vectorOf(views.words, self).ids].map((id) => views.words.terms[id]!);
  const vectors = eachView((view) => vectorOf(views[view], self));
  return { vectors: { ...vectors, names: vectorise(views.names, words) }, self };
}

export function newConjecture({ views }: Space, terms: Views<string[]>): Conjecture {
  const sought = { ...terms, names: [...new Set(terms.words)] };
  return { vectors: eachView((view) => vectorise(views[view], sought[view])), self: -1 };
}

// A library as a vector space with a citation graph.
import { amongFirst, graphOf, type Graph } from './graph.ts';
import type { Library, Statement } from '../library/task.ts';
import { outlineOf, type Outline } from './outline.ts';
import { eachView, statementTerms, type Views } from './terms.ts';
import { countTerms, indexTerms, type TermCounts, type TermIndex } from './term-index.ts';

/** All that a method may know: every statement with its terms, and the training citations. */
export interface Space extends Library {
  counts: Views<TermCounts>;
  views: Views<TermIndex>;
  graph: Graph;
  /** `references` as a graph. */
  referenceGraph: Graph;
  outline: Outline;
}

export function countViews({
  statements,
  macros,
}: Pick<Library, 'statements' | 'macros'>): Views<TermCounts> {
  const terms = statementTerms(statements, macros);
  return eachView((view) => countTerms(terms.map((statement) => statement[view])));
}

type Terms = Pick<Space, 'counts' | 'views'>;

/** Each part of a space is made when it is first used, so an update, which uses none, is quick. */
function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

function indexed(counts: Views<TermCounts>, known?: number): Terms {
  const getters = eachView((view) => ({ get: once(() => indexTerms(counts[view], known)) }));
  return { counts, views: Object.defineProperties({}, getters) as Views<TermIndex> };
}

function withTerms(library: Library, terms: Terms): Space {
  const { statements, citations, references } = library;
  const graph = once(() => graphOf(citations));
  const referenceGraph = once(() => graphOf(references ?? statements.map(() => [])));
  const outline = once(() => outlineOf(statements));
  return {
    ...library,
    ...terms,
    get graph() {
      return graph();
    },
    get referenceGraph() {
      return referenceGraph();
    },
    get outline() {
      return outline();
    },
  };
}

/** With `known`, only the first so many statements decide the terms' weights. */
export function spaceOf(library: Library, counts: Views<TermCounts>, known?: number): Space {
  return withTerms(library, indexed(counts, known));
}

/** Reading a library's formulas takes seconds, and every method and setting needs the same terms. */
const termsOf = new WeakMap<readonly Statement[], { macros?: string; terms: Terms }>();

export function librarySpace(library: Library): Space {
  const { statements, macros } = library;
  let known = termsOf.get(statements);
  if (!known || known.macros !== macros) {
    known = { macros, terms: indexed(countViews(library)) };
    termsOf.set(statements, known);
  }
  return withTerms(library, known.terms);
}

/** The library as it was when it had only its first `size` statements. The terms keep their weights. */
export function spaceBefore(space: Space, size: number): Space {
  return {
    ...space,
    statements: space.statements.slice(0, size),
    citations: space.citations.slice(0, size),
    views: eachView((view) => ({ ...space.views[view], size })),
    graph: amongFirst(space.graph, size),
    referenceGraph: amongFirst(space.referenceGraph, size),
  };
}

// A library as a vector space with a citation graph.
import { countViews } from './terms/count-views.ts';
import { amongFirst, graphOf, type Graph } from './graph.ts';
import type { Library, Statement } from '../library/task.ts';
import { outlineOf, type Outline } from './outline.ts';
import { eachView, type Views } from './terms/terms.ts';
import { indexTerms, type TermIndex } from './terms/term-index.ts';
import type { TermCounts } from './terms/term-counts.ts';
import { inSharedMemory, threadsFor } from './threads/threads.ts';

/** All that a method may know: every statement with its terms, and the training citations. */
export interface Space extends Library {
  counts: Views<TermCounts>;
  views: Views<TermIndex>;
  graph: Graph;
  /** `references` as a graph. */
  referenceGraph: Graph;
  outline: Outline;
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

export function librarySpace(library: Library, threads?: number): Space {
  const { statements, macros } = library;
  let known = termsOf.get(statements);
  if (!known || known.macros !== macros) {
    known = { macros, terms: indexed(countViews(library, threads)) };
    termsOf.set(statements, known);
  }
  return withTerms(library, known.terms);
}

function withSharedArrays<T extends object>(parts: T): T {
  const entries = Object.entries(parts).map(([name, part]) => [
    name,
    ArrayBuffer.isView(part) ? inSharedMemory(part as Int32Array) : part,
  ]);
  return Object.fromEntries(entries);
}

/** The space as plain data that can be sent to workers, who share its indices. */
export function packedSpace(space: Space): Space {
  const { statements, citations, ordered, references, macros, embeddings } = space;
  const views = eachView((view) => ({
    ...withSharedArrays(space.views[view]),
    postings: withSharedArrays(space.views[view].postings),
  }));
  return {
    ...{ statements, citations, ordered, references, macros, views, counts: views },
    ...{ graph: space.graph, referenceGraph: space.referenceGraph, outline: space.outline },
    embeddings: embeddings && withSharedArrays(embeddings),
  };
}

/** How many threads pay for so many questions. One starts in the time of about 500 in a small library. */
export function threadsToAsk({ statements }: Space, questions: number, threads?: number): number {
  const cost = 1 + statements.length / 4000;
  return threadsFor(questions * cost, 750, threads);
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

// A statement whose premises are sought, as vectors of a library's space and with its place there.
import { referencesIn } from '../library/latex/labels.ts';
import { spaceBefore, type Space } from './space.ts';
import { cosines, vectorise, vectorOf, type SparseVector } from './terms/term-index.ts';
import { eachView, statementTerms, type Views } from './terms/terms.ts';

export interface Conjecture {
  text: string;
  vectors: Views<SparseVector>;
  /** Its position in the library, or −1. Its own citations, to and from, are never evidence. */
  self: number;
  /** Only the statements before this position can be its premises. Without order, that is all. */
  position: number;
  /** The numbers of its section and its chapter in the outline. */
  section: number;
  chapter: number;
  /** The positions of the statements that its own text refers to. */
  references: readonly number[];
  /** Its own title or label, which a new statement lacks: as a vector of names, and as a family of the outline. */
  title?: { vector: SparseVector; family: number };
  /** The sentence encoder's vector, where the library has one. */
  embedding?: Float32Array;
}

/** A conjecture, and the library as it may see it. */
export interface Asked {
  space: Space;
  conjecture: Conjecture;
}

function headingsAt({ outline }: Space, at: number): Pick<Conjecture, 'section' | 'chapter'> {
  return { section: outline.sections.of[at]!, chapter: outline.chapters.of[at]! };
}

/** A conjecture's words are looked for among the names that other statements define. */
export function knownConjecture(space: Space, self: number): Conjecture {
  const { statements, views, ordered, references, embeddings } = space;
  const words = [...vectorOf(views.words, self).ids].map((id) => views.words.terms[id]!);
  const vectors = eachView((view) => vectorOf(views[view], self));
  const family = space.outline.families[self]!;
  const width = embeddings?.width ?? 0;
  return {
    text: statements[self]!.text,
    vectors: { ...vectors, names: vectorise(views.names, words) },
    self,
    position: ordered ? self : statements.length,
    ...headingsAt(space, self),
    references: references?.[self]?.filter((at) => at < statements.length) ?? [],
    title: family < 0 ? undefined : { vector: vectors.names, family },
    embedding: embeddings?.vectors.subarray(self * width, (self + 1) * width),
  };
}

/** A statement of an ordered library at the moment it was written: last, with nothing after it. */
export function asWritten(space: Space, self: number): Asked {
  const conjecture = knownConjecture(space, self);
  const references = conjecture.references.filter((at) => at < self);
  return { space: spaceBefore(space, self), conjecture: { ...conjecture, self: -1, references } };
}

/** Between two sections, a new statement joins the one whose nearest statement it resembles more. */
function sectionMate(space: Space, position: number, vector: SparseVector): number {
  const { of } = space.outline.sections;
  if (position === 0 || of[position - 1] === of[position]) return position;
  if (position === of.length) return position - 1;
  const cosine = cosines(space.views.text, vector);
  return cosine[position]! > cosine[position - 1]! ? position : position - 1;
}

export function newConjecture(space: Space, text: string, before?: number): Conjecture {
  const { statements, views, ordered, macros } = space;
  const terms = statementTerms([{ text }], macros)[0]!;
  const sought = { ...terms, names: [...new Set(terms.words)] };
  const vectors = eachView((view) => vectorise(views[view], sought[view]));
  const position = ordered ? (before ?? statements.length) : statements.length;
  const mate = sectionMate(space, position, vectors.text);
  const references = referencesIn(space, text, mate);
  return { text, vectors, self: -1, position, ...headingsAt(space, mate), references };
}

// A statement as prose and formulas, read with its library's macros, and at most once.
import { proofWikiMacros, readMacros, type Macros } from '@mathlens/latex';
import { usableMacros, withMacrosExpanded } from '../library/macros.ts';
import { piecesOf } from '../library/tokens.ts';
import type { Space } from '../ranker/space.ts';
import { formOf, type Form } from './formula-form.ts';

export interface Reading {
  /** The prose before each formula, and last that after them all. */
  prose: string[];
  /** Writes out the macros and accents in prose, and drops its references. */
  plain: (prose: string) => string;
  /** Parsed at the first call, because the words alone settle most questions. */
  forms: () => Form[];
}

export interface LibraryMacros {
  all: Macros;
  /** Without those that need TeX itself, which the parser takes for symbols. */
  parsed: Macros;
}

let latest: (LibraryMacros & { definitions: string }) | undefined;

/** A library's macros, on top of ProofWiki's. */
export function libraryMacros(definitions: string = ''): LibraryMacros {
  if (latest?.definitions !== definitions) {
    // In a document, \index is LaTeX's own command, and not the index of a subgroup.
    const base = new Map(
      [...proofWikiMacros].filter(([name]) => !definitions || name !== '\\index'),
    );
    const parsed = new Map([...base, ...usableMacros(definitions)]);
    latest = { definitions, all: readMacros(definitions, base), parsed };
  }
  return latest;
}

/** What comes with a statement that is pasted from its source, and is not its text. */
const apparatus =
  /\\(?:label|lean|uses|proves|discussion|index)\s*\{(?:[^{}]|\{[^{}]*\})*\}|\\(?:leanok|notready|mathlibok|nonumber|notag|qedhere)\b|^\s*%.*|(?<!\\)%$/gm;
const wrapper =
  /^\s*\\begin\{(?!enumerate|itemize|description)(\w+\*?)\}(?:\[[^\]]*\])?([^]*)\\end\{\1\}\s*$/;

export function readingOf({ macros }: Space, text: string): Reading {
  let pieces = piecesOf(text.replace(apparatus, ' '));
  const body = wrapper.exec(text)?.[2];
  if (body && pieces[0]!.text.includes('\\begin')) pieces = piecesOf(body.replace(apparatus, ' '));
  const texts = (wanted: string): string[] =>
    pieces.filter(({ kind }) => kind === wanted).map((piece) => piece.text);
  let forms: Form[] | undefined;
  return {
    prose: texts('prose'),
    plain: withMacrosExpanded(macros),
    forms: () =>
      (forms ??= texts('math').map((latex) => formOf(latex, libraryMacros(macros).parsed))),
  };
}

const readings = new WeakMap<Space, Map<number, Reading>>();
/** Enough for a chapter's premises, and little beside a large index. */
const mostKept = 4000;

export function readingAt(space: Space, at: number): Reading {
  const known = readings.get(space) ?? new Map<number, Reading>();
  readings.set(space, known);
  const reading = known.get(at) ?? readingOf(space, space.statements[at]!.text);
  // A map keeps its keys in the order of entry, so the first is the longest unused.
  known.delete(at);
  if (known.size >= mostKept) known.delete(known.keys().next().value!);
  known.set(at, reading);
  return reading;
}

/** For a function of a reading that is asked again and again. */
export function oncePerReading<T>(compute: (reading: Reading) => T): (reading: Reading) => T {
  const known = new WeakMap<Reading, T>();
  return (reading) => {
    if (!known.has(reading)) known.set(reading, compute(reading));
    return known.get(reading)!;
  };
}

/** The same for a word and its plural. A stemmer would also join "separable" and "separated". */
export const singular = (word: string): string =>
  word.replace(/(?<=..)ies$/, 'y').replace(/(?<=ss|sh|ch|x)es$|(?<=..[^su])s$/, '');

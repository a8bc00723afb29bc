// What two statements visibly share: a formula, and terms.
import type { Macros } from '@mathlens/latex';
import { stemmer } from 'stemmer';
import { wordsOf } from '../library/tokens.ts';
import type { Space } from '../ranker/space.ts';
import { termIds } from '../ranker/terms/term-counts.ts';
import { commonSign, dots, isFillerWord, scaffolding } from './filler.ts';
import { formOf, shapeOf, spelling } from './formula-form.ts';
import type { Form, FormPart, FormSymbol } from './formula-form.ts';
import { oncePerReading, singular, type Reading } from './reading.ts';

export interface SharedFormula {
  /** As each of them writes it. */
  conjecture: string;
  premise: string;
  /** Whether their variables have other names. */
  renamed: boolean;
}

/** A named operator, function or constant, such as `\otimes`, `Hom` or `\mathbb{R}`. */
function isNamed({ name, variable }: FormSymbol): boolean {
  if (variable) return false;
  if (/^\p{L}+$/u.test(name)) return !isFillerWord(name);
  return (
    /^\\[a-zA-Z]{2}/.test(name) && ![commonSign, dots, scaffolding].some((kind) => kind.test(name))
  );
}

/** How much a formula says. `f : X \to Y` and `i = 1, \ldots, n` stay below `leastWeight`. */
function weightOf(symbols: readonly FormSymbol[]): number {
  const seen = new Set<string>();
  let weight = 0;
  for (const symbol of symbols) {
    const { name, variable } = symbol;
    if (variable) weight += Number(seen.has(name));
    else if (isNamed(symbol)) weight += 2;
    else if (dots.test(name)) weight -= 2;
    else if (/^[01(]$/.test(name)) weight += 0.4;
    else if (!/^(?:[_^{}),:\]']|\\prime|\\bullet)$/.test(name)) weight += 1;
    seen.add(name);
  }
  return weight;
}

const leastWeight = 2;
const longestPart = 120;

interface Occurrence extends FormPart {
  form: Form;
  weight: number;
}

const symbolsOf = ({ form, from, to }: Occurrence): FormSymbol[] => form.symbols.slice(from, to);

/** The parts of a statement's formulas that are worth showing, by their shapes. */
const occurrences = oncePerReading((reading) => {
  const byShape = new Map<string, Occurrence[]>();
  for (const form of reading.forms()) {
    for (const part of form.parts) {
      const symbols = form.symbols.slice(part.from, part.to);
      if (symbols.length < 3 || symbols.length > longestPart) continue;
      const weight = weightOf(symbols);
      if (weight < leastWeight) continue;
      const shape = shapeOf(symbols);
      byShape.set(shape, [...(byShape.get(shape) ?? []), { ...part, form, weight }]);
    }
  }
  return byShape;
});

/** The source of a part. Undefined if it has none of its own, as inside a macro's body. */
function writtenAs(occurrence: Occurrence, macros: Macros): string | undefined {
  const { latex } = occurrence.form;
  let written = latex.slice(occurrence.start, occurrence.end);
  // A macro's last argument ends before its brace.
  const unescaped = written.replace(/\\./g, '');
  written += '}'.repeat(Math.max(0, unescaped.split('{').length - unescaped.split('}').length));
  if (!written.includes('\\begin')) written = written.replace(/(?<!\\)&/g, ' ');
  written = written.replace(/\s+/g, ' ').trim();
  const isWhole = spelling(formOf(written, macros).symbols) === spelling(symbolsOf(occurrence));
  return isWhole ? written : undefined;
}

/** The weightiest formula or subformula that both hold, with the same variables or with others. */
export function sharedFormula(
  conjecture: Reading,
  premise: Reading,
  macros: Macros,
): SharedFormula | undefined {
  const mine = occurrences(conjecture);
  if (mine.size === 0) return undefined;
  const pairs = [...occurrences(premise)].flatMap(([shape, theirs]) =>
    (mine.get(shape) ?? []).slice(0, 4).flatMap((a) =>
      theirs.slice(0, 4).map((b) => {
        const renamed = spelling(symbolsOf(a)) !== spelling(symbolsOf(b));
        return { a, b, renamed };
      }),
    ),
  );
  const length = ({ from, to }: FormPart): number => to - from;
  pairs.sort(
    (x, y) =>
      y.a.weight - x.a.weight || length(y.a) - length(x.a) || Number(x.renamed) - Number(y.renamed),
  );
  for (const { a, b, renamed } of pairs.slice(0, 12)) {
    const [first, second] = [writtenAs(a, macros), writtenAs(b, macros)];
    if (first && second) return { conjecture: first, premise: second, renamed };
  }
  return undefined;
}

/** The words of some prose that are not filler, by their singulars. */
export function contentWords(prose: string): Map<string, string> {
  const words = new Map<string, string>();
  for (const word of wordsOf(prose.replace(/\\(?:[cC]|auto)ref\{[^{}]*\}/g, ' '))) {
    const key = singular(word);
    if (!isFillerWord(word) && !words.has(key)) words.set(key, word);
  }
  return words;
}

/** Its words and named symbols, each with its spelling and its term in the ranker's view `text`. */
const termsOf = oncePerReading((reading) => {
  const terms = new Map<string, { spelt: string; term: () => string }>();
  for (const [key, spelt] of contentWords(reading.plain(reading.prose.join(' '))))
    terms.set(key, { spelt, term: () => stemmer(spelt) });
  for (const symbol of reading.forms().flatMap(({ symbols }) => symbols)) {
    const { name } = symbol;
    if (isNamed(symbol)) terms.set(`$${name}`, { spelt: name, term: () => `$${name}` });
  }
  return terms;
});

/** Up to five words and named symbols of `conjecture` that the premise has too, the rarest first. */
export function sharedTerms(
  { views: { text: view } }: Space,
  conjecture: Reading,
  premise: Reading,
  title: string = '',
): string[] {
  const [theirs, titled] = [termsOf(premise), contentWords(title)];
  const shared = [...termsOf(conjecture)]
    .filter(([key]) => theirs.has(key) || titled.has(key))
    .map(([, { spelt, term }]) => ({ spelt, idf: view.idf[termIds(view).get(term()) ?? -1] ?? 0 }));
  return [...new Set(shared.sort((a, b) => b.idf - a.idf).map(({ spelt }) => spelt))].slice(0, 5);
}

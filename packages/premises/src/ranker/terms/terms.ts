// Reads a statement as bags of terms, one for each view of it.
import { stemmer } from 'stemmer';
import { memoised } from '../memoised.ts';
import { formulaTerms, type FormulaTerms } from './subtrees.ts';
import { withMacrosExpanded } from '../../library/macros.ts';
import type { Statement } from '../../library/task.ts';
import { piecesOf, wordsOf } from '../../library/tokens.ts';

/** The ways of reading a statement as a bag of terms; `termReader` describes them. */
const viewNames = ['text', 'words', 'claim', 'subtrees', 'names'] as const;
export type View = (typeof viewNames)[number];
export type Views<T> = Record<View, T>;

export function eachView<T>(make: (view: View) => T): Views<T> {
  return Object.fromEntries(viewNames.map((view) => [view, make(view)])) as Views<T>;
}

const stopWords = new Set(
  'a an and are as be by denote denotes for in is it its let of on s such that the then this to we where with'.split(
    ' ',
  ),
);

/** How wikis, Markdown and LaTeX mark the term that a definition introduces. */
const emphasis =
  /'''(.+?)'''|\*\*(.+?)\*\*|(?:\\(?:emph|textbf|textit)\{|\{\\(?:it|em|bf)\b)([^{}]+)\}/g;
const hypothesis = /^\W*(?:let|suppose|assume|consider|given|if)\b/i;
const conclusion = /\b(?:Then|then(?= ))\b/;

function withBigrams(items: string[]): string[] {
  const terms = [...items];
  for (let at = 1; at < items.length; at++) terms.push(`${items[at - 1]} ${items[at]}`);
  return terms;
}

interface Readers {
  stem: (word: string) => string;
  formula: (latex: string) => FormulaTerms;
}

function stemsOf(prose: string, stem: Readers['stem']): string[] {
  return wordsOf(prose)
    .filter((word) => !stopWords.has(word))
    .map(stem);
}

type Named = Pick<Statement, 'text'> & Partial<Statement>;

/** Authors name a theorem by its label more often than by a title. A row's id may be just a number. */
export function namesOf({ id = '', title = '', kind }: Named): string {
  if (kind === undefined || title === id) return title;
  return `${title} ${id.replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')}`;
}

function readStatement(
  { text, title = '' }: Omit<Statement, 'id'>,
  read: Readers,
): Views<string[]> {
  const terms: Views<string[]> = { text: [], words: [], claim: [], subtrees: [], names: [] };
  const phrase = (prose: string): string[] => withBigrams(stemsOf(prose, read.stem));
  const add = (found: string[], ...views: View[]): void => {
    for (const view of views) for (const term of found) terms[view].push(term);
  };
  const pieces = piecesOf(text);
  const prose = pieces.map((piece) => (piece.kind === 'prose' ? piece.text : ' ')).join('');
  // The claim begins at "Then". Without one, it is every sentence that states no hypothesis.
  const hasThen = conclusion.test(prose);
  let inClaim = !hasThen;
  const parts = (): View[] => (inClaim ? ['text', 'claim'] : ['text']);
  let opensSentence = true;
  for (const piece of pieces) {
    if (piece.kind === 'math') {
      const { symbols, subtrees } = read.formula(piece.text);
      if (opensSentence && !hasThen) inClaim = true;
      add(
        withBigrams(symbols).map((term) => `$${term}`),
        ...parts(),
      );
      add(subtrees, 'subtrees');
      opensSentence = false;
      continue;
    }
    piece.text.split(/[.:;](?!\w)|\n\s*\n|(?=\bthen\b)/i).forEach((clause, at) => {
      if (hasThen && conclusion.test(clause)) inClaim = true;
      if (at > 0) opensSentence = true;
      if (!/[\p{L}\p{N}]/u.test(clause)) return;
      if (opensSentence && !hasThen) inClaim = !hypothesis.test(clause);
      add(phrase(clause), 'words', ...parts());
      opensSentence = false;
    });
  }
  for (const [, wiki, markdown, latex] of prose.matchAll(emphasis)) {
    add(phrase((wiki ?? markdown ?? latex)!), 'names');
  }
  add(phrase(title), 'text', 'words', 'names');
  return terms;
}

/**
 * Reads a statement as bags of terms: `words` has word stems and their bigrams; `text` adds symbols
 * and their bigrams; `claim` is the part of `text` after the hypotheses; `subtrees`
 * has operator subtrees; `names` has the stems of the title and of the terms that it defines.
 */
export function termReader(macros?: string): (statement: Named) => Views<string[]> {
  // A library repeats its words and its short formulas thousands of times.
  const read = { stem: memoised(stemmer), formula: memoised(formulaTerms) };
  const expand = withMacrosExpanded(macros);
  return (statement) =>
    readStatement({ text: expand(statement.text), title: expand(namesOf(statement)) }, read);
}

export function statementTerms(statements: readonly Named[], macros?: string): Views<string[]>[] {
  return statements.map(termReader(macros));
}

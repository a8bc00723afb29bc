// Splits a statement into words and the tokens of its formulas.
import { LatexError, mathSpans, proofWikiMacros, tokenize } from '@mathlens/latex';
import { expandTemplates } from './wiki.ts';

export interface StatementToken {
  text: string;
  kind: 'word' | 'math';
  /** Which formula of the statement it belongs to, counted from 0; −1 for a word. */
  formula: number;
}

export interface Piece {
  kind: 'prose' | 'math';
  text: string;
}

/** Prose and formulas in turn. An unclosed dollar stays in the prose. */
export function piecesOf(text: string): Piece[] {
  const expanded = expandTemplates(text.normalize('NFC'));
  const pieces: Piece[] = [];
  let done = 0;
  for (const { latex, start, end } of mathSpans(expanded)) {
    pieces.push(
      { kind: 'prose', text: expanded.slice(done, start) },
      { kind: 'math', text: latex },
    );
    done = end;
  }
  return [...pieces, { kind: 'prose', text: expanded.slice(done) }];
}

const markup =
  /<\/?(?:br|p|b|i|em|ref|pre|nowiki|section|span)\b[^<>]*>|&\w+;|\[\[(?:[^[\]|]*\|)?|\\(?:begin|end|label|ref|eqref|cite)\{[^{}]*\}|\\[a-zA-Z]+/g;

/** In lower case, without punctuation or wiki, HTML and LaTeX markup. */
export function wordsOf(prose: string): string[] {
  const plain = prose.replace(markup, ' ').normalize('NFKC').toLowerCase();
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** `\left(` and `\big(` are `(`. */
export function unsized(token: string): string {
  return token.replace(/^\\(?:left|right|middle|[bB]igg?[lrm]?)(?![a-zA-Z])(?=.)/, '');
}

/** A formula's visible tokens. One that cannot be read is still split, more crudely. */
export function symbolsOf(latex: string): string[] {
  try {
    return tokenize(latex, { macros: proofWikiMacros }).map(({ text }) => unsized(text));
  } catch (error) {
    if (!(error instanceof LatexError)) throw error;
    return latex.match(/\\[a-zA-Z]+|\\?\S/gu) ?? [];
  }
}

/**
 * A trained model records this, since its vocabulary holds these tokens. Raise it when a text gets
 * other tokens, from a change here or in the lexer.
 */
export const tokenizationVersion = 2;

export function tokenizeStatement(text: string): StatementToken[] {
  return piecesOf(text).flatMap(({ kind, text }, at): StatementToken[] =>
    kind === 'math'
      ? symbolsOf(text).map((symbol) => ({ text: symbol, kind, formula: (at - 1) / 2 }))
      : wordsOf(text).map((word) => ({ text: word, kind: 'word', formula: -1 })),
  );
}

/** The share of a statement's tokens that are mathematics, from 0 to 1. */
export function mathShare(text: string): number {
  const tokens = tokenizeStatement(text);
  return tokens.filter(({ kind }) => kind === 'math').length / (tokens.length || 1);
}

/** Half-open, in UTF-16 units. */
export type Span = readonly [start: number, end: number];

/** A formula that the model reads as its author wrote it. */
export interface WrittenFormula {
  /** It may hold things that are no token, such as `\,`. */
  text: string;
  tokens: readonly string[];
  /** Where each token is in `text`. The tokens of one macro may share a span. */
  spans: readonly Span[];
}

/** The model reads bare tokens joined by spaces. */
export type Formula = readonly string[] | WrittenFormula;

/** Whether a token's vector is the mean of its pieces' states, or the last of them. */
export type Pooling = 'mean' | 'last';

export const tokensOf = (formula: Formula): readonly string[] =>
  'text' in formula ? formula.tokens : formula;

export const textOf = (formula: Formula): string =>
  'text' in formula ? formula.text : formula.join(' ');

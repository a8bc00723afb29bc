// Finds the proofs that have no environment, and the words with which a proof names its statement.
import { kindNamedIn, proofWord } from './kinds.ts';
import { readOption } from './syntax.ts';

const typeCommand = String.raw`(?:emph|text[a-z]{2}|underline|paragraph\*?)\s*\{|(?:bf|it|em|sc|sl|bfseries|itshape)\b`;

/** What follows the backslash that opens such a proof, as a pattern. */
export const bareProofMark = String.raw`(?:proof|pf)(?![A-Za-z])|(?:${typeCommand})\s*(?=${proofWord}(?:\s*[.:}]|\s+(?:of|de|du|von)\b))`;

const spacing = String.raw`(?:\s|\\(?:noindent|par|(?:small|med|big)skip|vspace\{[^{}]*\}))*`;
const afterStatement = new RegExp(
  String.raw`${spacing}(?:(?:\{\s*)*\\(?:${bareProofMark})|(?=${proofWord}[.:]))`,
  'y',
);
const headingWords = new RegExp(String.raw`${proofWord}(?:\{[^{}]*\}|[^.:{}]){0,200}`, 'y');
const endMarks = new RegExp(
  String.raw`\\(?:(?:qed|endproof|QED|Box|blacksquare|square|chapter|(?:sub)*section)(?![A-Za-z])|(?:begin|end)\s*\{([^{}]*)\}|${bareProofMark})`,
  'g',
);

/** Where the content starts, if such a proof opens right after the statement that ends at `end`. */
export function bareProofAfter(text: string, end: number): number | undefined {
  afterStatement.lastIndex = end;
  return afterStatement.test(text) ? afterStatement.lastIndex : undefined;
}

/** It runs to its closing mark, or else up to the next statement, proof or heading. */
export function readBareProof(
  text: string,
  at: number,
  isBlock: (environment: string) => unknown,
): { heading: string; end: number } {
  headingWords.lastIndex = endMarks.lastIndex = at;
  const heading = readOption({ text, at }) ?? headingWords.exec(text)?.[0] ?? namedAt(text, at);
  let mark = endMarks.exec(text);
  while (mark?.[1] !== undefined && !isBlock(mark[1])) mark = endMarks.exec(text);
  return { heading, end: mark?.index ?? text.length };
}

const naming = new RegExp(
  String.raw`\s*((?:[{(]\s*|\\(?:${typeCommand})\s*)*)((?:[Pp]roof\s+)?of\s+)?([A-Za-z]+[\s~]*)?(\\([A-Za-z]*)ref\*?\{[^{}]*\})(\s*\.?[})])?`,
  'y',
);

/** The first words of a proof, if they are "of Lemma \ref{…}" or "(Lemma \ref{…})". */
export function namedAt(text: string, at: number): string {
  naming.lastIndex = at;
  const match = naming.exec(text);
  if (!match) return '';
  const [, opener, says, word = '', reference, variety = '', closer] = match;
  const namesStatement = word ? kindNamedIn(word) : /^(?:c|C|auto)$/.test(variety);
  return namesStatement && (says || (opener && closer)) ? `of ${reference}` : '';
}

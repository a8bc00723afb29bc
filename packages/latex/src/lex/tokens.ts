// From a formula's source to its tokens: macro expansion, then the lexer.
import { LatexError, limits } from '../errors.ts';
import type { Lexeme, Token } from './lexeme.ts';
import { lex } from './lexer.ts';
import { expandMacros } from './macros.ts';
import type { Macros } from './definitions.ts';

export interface ParseOptions {
  /** Macros from `readMacros`, or a preset. Definitions in the formula itself take precedence. */
  macros?: Macros;
}

const UNUSUAL = /[^ -~]/;
const INVALID = /(?![\t-\r])[\p{Cc}\p{Co}\p{Cs}\p{Cn}\ufffd]/u;
const DELIMITED = /^\s*(?:\$|\\[[(])/;
const DELIMITERS = [
  ['$$', '$$'],
  ['$', '$'],
  ['\\[', '\\]'],
  ['\\(', '\\)'],
] as const;

function checkCharacters(latex: string): void {
  if (latex.length > limits.length) {
    const problem = `the formula is longer than ${limits.length} characters; split it`;
    throw new LatexError('too-long', limits.length, problem);
  }
  const invalid = UNUSUAL.test(latex) && INVALID.exec(latex);
  if (!invalid) return;
  const code = invalid[0].codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
  const problem = `U+${code} is not a printable character; remove it, or check the text's encoding`;
  throw new LatexError('invalid-character', invalid.index, problem);
}

/** Reads what stands inside the delimiters, if the formula came with them. */
function lexFormula(latex: string): Lexeme[] {
  if (!DELIMITED.test(latex)) return lex(latex, 0, latex.length);
  const trimmed = latex.trim();
  for (const [open, close] of DELIMITERS) {
    if (trimmed.length >= 2 * open.length && trimmed.startsWith(open) && trimmed.endsWith(close)) {
      return lex(latex, latex.indexOf(open) + open.length, latex.lastIndexOf(close));
    }
  }
  return lex(latex, 0, latex.length);
}

export function readLexemes(latex: string, options?: ParseOptions): Lexeme[] {
  checkCharacters(latex);
  const expansion = expandMacros(latex, options?.macros);
  if (!expansion) return lexFormula(latex);
  const { text, starts, ends } = expansion;
  try {
    const lexemes = lexFormula(text);
    for (const token of lexemes) {
      const [first, last] = [token.start, token.end - 1];
      token.start = Math.min(starts[first]!, starts[last]!);
      token.end = Math.max(ends[first]!, ends[last]!);
    }
    return lexemes;
  } catch (error) {
    if (!(error instanceof LatexError)) throw error;
    throw new LatexError(error.reason, starts[error.position] ?? latex.length, error.problem);
  }
}

export function toToken({ text, start, end, kind }: Lexeme): Token {
  return { text, start, end, kind };
}

/** The formula's visible tokens. Brackets need not be balanced. */
export function tokenize(latex: string, options?: ParseOptions): Token[] {
  return readLexemes(latex, options).map(toToken);
}

// From a formula's source to its two trees.
import { withoutIdleBraces } from './roles/braces.ts';
import { pairBrackets, withoutStretchers } from './roles/brackets.ts';
import { LatexError } from '../errors.ts';
import { parseLexemes } from './expressions.ts';
import { tokenHeads } from './heads.ts';
import type { Token } from '../lex/lexeme.ts';
import { readLexemes, toToken, type ParseOptions } from '../lex/tokens.ts';
import type { OperatorTree, SemanticTree } from '../tree.ts';

/** The formula's semantic tree. Throws a `LatexError` if it has none. */
export function parse(latex: string, options?: ParseOptions): SemanticTree {
  const all = readLexemes(latex, options);
  const tokens: Token[] = [];
  const unknownCommands: string[] = [];
  let hasTails = false;
  for (const token of all) {
    tokens.push(toToken(token));
    if (token.unknown) unknownCommands.push(token.name);
    hasTails ||= token.role === 'tail';
  }
  let lexemes = withoutIdleBraces(all);
  if (hasTails) lexemes = lexemes.filter(({ role }) => role !== 'tail');
  pairBrackets(lexemes);
  const root = parseLexemes(withoutStretchers(lexemes));
  if (!root) throw new LatexError('empty-formula', 0, 'the formula has no visible token');
  return { latex, tokens, root, unknownCommands };
}

/** The tree whose nodes are the formula's visible tokens. Throws a `LatexError` if it has none. */
export function operatorTree(latex: string, options?: ParseOptions): OperatorTree {
  const { tokens, root, unknownCommands } = parse(latex, options);
  return { latex, tokens, heads: tokenHeads(root, tokens), unknownCommands };
}

export { LatexError, limits, type LatexErrorReason } from './errors.ts';
export { treeDistances } from './heads.ts';
export type { Token, TokenKind } from './lexeme.ts';
export { readMacros, type Macros } from './macros.ts';
export { operatorTree, parse } from './parse.ts';
export { proofWikiMacros } from './proofwiki.ts';
export { mathSpans, type MathSpan } from './prose.ts';
export { tokenize, type ParseOptions } from './tokens.ts';
export type { Expression, OperatorTree, SemanticTree } from './tree.ts';

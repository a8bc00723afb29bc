import { InputError } from '@mathlens/core/errors';
import { seededRandom } from '@mathlens/core/random';
import { LatexError, tokenize, type OperatorTree, type TokenKind } from '@mathlens/latex';
import { parserWith } from '../parsing.ts';
import { newNames } from './renaming.ts';
import type { Splits } from './sample-settings.ts';
import type { Sample, SampledFormula } from './sampling.ts';

/** `heads` count from 1, with 0 at the root. */
export interface TokenTree {
  latex: string;
  tokens: string[];
  heads: number[];
  kinds?: TokenKind[];
  /** Where each token stands in `latex`. A tree that the corpus gave has none. */
  spans?: [start: number, end: number][];
}

export function tokenTree({ latex, tokens, heads }: OperatorTree): TokenTree {
  return {
    latex,
    tokens: tokens.map(({ text }) => text),
    heads,
    kinds: tokens.map(({ kind }) => kind),
    spans: tokens.map(({ start, end }) => [start, end]),
  };
}

function kindOf(token: string): TokenKind {
  if (/^(\\left|\\right)?\\?[{}]$/.test(token)) return 'bracket';
  try {
    return tokenize(token)[0]?.kind ?? 'symbol';
  } catch (error) {
    if (error instanceof LatexError) return 'symbol';
    throw error;
  }
}

/** Parses a formula of the sample, or other LaTeX under that formula's macros. */
function treeReader(sample: Sample): (formula: SampledFormula) => TokenTree | LatexError {
  const parser = parserWith(sample.macros);
  return ({ latex, tokens, heads, macros }) => {
    if (tokens && heads) return { latex, tokens, heads, kinds: tokens.map(kindOf) };
    const tree = parser(latex, macros === undefined ? undefined : sample.documentMacros?.[macros]);
    return tree instanceof LatexError ? tree : tokenTree(tree);
  };
}

function checked(tree: TokenTree | LatexError, { latex }: SampledFormula): TokenTree {
  if (!(tree instanceof LatexError)) return tree;
  throw new InputError(
    `The sample holds ${latex}, which this release does not parse (${tree.reason}). Draw the sample again.`,
  );
}

/** The operator trees of a sample, from nothing but the sample. `detailed` adds kinds and spans. */
export function sampleTrees(
  sample: Sample,
  { detailed = false }: { detailed?: boolean } = {},
): Splits<TokenTree[]> {
  const read = treeReader(sample);
  function treeOf(formula: SampledFormula): TokenTree {
    const tree = checked(read(formula), formula);
    return detailed ? tree : { latex: tree.latex, tokens: tree.tokens, heads: tree.heads };
  }
  const { train, dev, test } = sample.splits;
  return { train: train.map(treeOf), dev: dev.map(treeOf), test: test.map(treeOf) };
}

function respelt({ latex, tokens, heads, spans }: TokenTree, names: string[]): SampledFormula {
  if (!spans) return { latex: names.join(' '), tokens: names, heads };
  const changes = spans.flatMap((span, at) => (names[at] === tokens[at] ? [] : [{ span, at }]));
  let text = latex;
  // A macro may use its argument twice, and in any order.
  const places = [...new Map(changes.map((change) => [change.span[0], change])).values()];
  for (const { span, at } of places.sort((a, b) => b.span[0] - a.span[0]))
    text = text.slice(0, span[0]) + names[at] + text.slice(span[1]);
  return { latex: text };
}

const renamingTries = 8;

/**
 * The test formulas with other letters for their variables. The grammar treats some letters
 * specially, so a renaming counts only if it parses to the same tree. A formula stays as it is
 * where none does.
 */
export function renamedTestTrees(sample: Sample): TokenTree[] {
  const read = treeReader(sample);
  return sample.splits.test.map((formula) => {
    const tree = checked(read(formula), formula);
    const random = seededRandom('renaming', sample.settings.seed, tree.tokens.join(' '));
    for (let tries = 0; tries < renamingTries; tries++) {
      const names = newNames(tree, random);
      const renamed = read({ ...respelt(tree, names), macros: formula.macros });
      if (renamed instanceof LatexError || renamed.heads.join() !== tree.heads.join()) continue;
      if (renamed.tokens.every((token, at) => token === names[at])) return renamed;
    }
    return tree;
  });
}

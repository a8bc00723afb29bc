// Tokenizes formulas for a model, and counts what its tokenizer could not handle.
import { InputError } from '@mathlens/core/errors';
import { align, Unaligned, type Alignment, type Pieces } from './tokenizer/alignment.ts';
import { textOf, tokensOf, type Formula } from './formula.ts';
import type { Checkpoint } from './model.ts';
import { loadTokenizer } from './tokenizer/tokenizer.ts';

/** How well a model's tokenizer coped with a list of formulas. */
export interface TokenizationCounts {
  /** In the formulas that were embedded, without special pieces, markers and repeats. */
  pieces: number;
  unknownPieces: number;
  formulasWithUnknown: number;
  /** Formulas that were skipped for having more pieces than the model has positions. */
  overLong: number;
  /** Formulas that were skipped because some token would have had no vector of its own. */
  unaligned: number;
  warnings: string[];
}

export interface TokenizationOptions {
  /** With `skip`, a formula that is over-long or cannot be aligned gets no vectors. */
  unreadable?: 'fail' | 'skip';
  /** Unless this is given, warnings go to `console.error`. */
  onWarning?: (message: string) => void;
}

/** Cuts formulas into the model's pieces. A skipped formula stays in the list, with no pieces. */
export async function tokenizeFormulas(
  checkpoint: Checkpoint,
  formulas: readonly Formula[],
  { unreadable = 'fail', onWarning = console.error }: TokenizationOptions,
): Promise<{ aligned: Pieces[]; counts: TokenizationCounts }> {
  const { name, config } = checkpoint;
  const files = await checkpoint.tokenizerFiles();
  const tokenizer = loadTokenizer(files, name);
  const limit = config.positions - config.firstPosition;
  const counts: TokenizationCounts = {
    pieces: 0,
    unknownPieces: 0,
    formulasWithUnknown: 0,
    overLong: 0,
    unaligned: 0,
    warnings: tokenizer.warnings,
  };
  for (const warning of counts.warnings) onWarning(warning);

  function skipped(cause: 'overLong' | 'unaligned', error: InputError): Pieces {
    if (unreadable !== 'skip') throw error;
    counts[cause]++;
    return { ids: [], owners: [] };
  }

  function tokenize(formula: Formula): Pieces {
    let alignment: Alignment;
    try {
      alignment = align(formula, tokenizer, { ...files, model: name });
    } catch (error) {
      if (error instanceof Unaligned) return skipped('unaligned', error);
      throw error;
    }
    const { pieces, own } = alignment;
    if (pieces.ids.length > limit) {
      const message = `The formula "${textOf(formula).slice(0, 60)}…" has ${tokensOf(formula).length} tokens in ${pieces.ids.length} pieces${files.repeated ? ' when it is repeated' : ''}, and ${name} reads at most ${limit} pieces. Leave it out, or lower the limit on tokens.`;
      return skipped('overLong', new InputError(message));
    }
    if (!pieces.ids.every((id) => id < config.vocabulary)) {
      throw new InputError(
        `The tokenizer of ${name} gives "${textOf(formula)}" a piece that the model has no embedding for. They do not belong together.`,
      );
    }
    const unknown = own.filter((id) => id === tokenizer.unknown).length;
    counts.pieces += own.length;
    counts.unknownPieces += unknown;
    if (unknown) counts.formulasWithUnknown++;
    return pieces;
  }

  return { aligned: formulas.map(tokenize), counts };
}

import { InputError } from '@mathlens/core/errors';
import { align, Unaligned, type Alignment, type Pieces } from './tokenizer/alignment.ts';
import { textOf, tokensOf, type Formula } from './formula.ts';
import type { Checkpoint } from './model.ts';
import { loadTokenizer } from './tokenizer/tokenizer.ts';

/** How well a model's tokenizer coped with a list of formulas. */
export interface Reading {
  /** In the formulas that were embedded, without special pieces and markers. */
  pieces: number;
  unknownPieces: number;
  formulasWithUnknown: number;
  /** Formulas that were skipped for having more pieces than the model has positions. */
  overLong: number;
  /** Formulas that were skipped because some token would have had no vector of its own. */
  unaligned: number;
  warnings: string[];
}

export interface ReadingOptions {
  /** With `skip`, a formula that is over-long or cannot be aligned gets no vectors. */
  unreadable?: 'fail' | 'skip';
  /** Unless this is given, warnings go to `console.error`. */
  onWarning?: (message: string) => void;
}

/** Cuts formulas into the model's pieces. One that is skipped keeps its place, with none. */
export async function readFormulas(
  checkpoint: Checkpoint,
  formulas: readonly Formula[],
  { unreadable = 'fail', onWarning = console.error }: ReadingOptions,
): Promise<{ aligned: Pieces[]; reading: Reading }> {
  const { name, config } = checkpoint;
  const files = await checkpoint.tokenizerFiles();
  const tokenizer = loadTokenizer(files, name);
  const limit = config.positions - config.firstPosition;
  const reading: Reading = {
    pieces: 0,
    unknownPieces: 0,
    formulasWithUnknown: 0,
    overLong: 0,
    unaligned: 0,
    warnings: tokenizer.warnings,
  };
  for (const warning of reading.warnings) onWarning(warning);

  function skipped(cause: 'overLong' | 'unaligned', error: InputError): Pieces {
    if (unreadable !== 'skip') throw error;
    reading[cause]++;
    return { ids: [], owners: [] };
  }

  function read(formula: Formula): Pieces {
    let alignment: Alignment;
    try {
      alignment = align(formula, tokenizer, { model: name, markers: files.markers });
    } catch (error) {
      if (error instanceof Unaligned) return skipped('unaligned', error);
      throw error;
    }
    const { pieces, own } = alignment;
    if (pieces.ids.length > limit) {
      const message = `The formula "${textOf(formula).slice(0, 60)}…" has ${tokensOf(formula).length} tokens in ${pieces.ids.length} pieces, and ${name} reads at most ${limit} pieces. Leave it out, or lower the limit on tokens.`;
      return skipped('overLong', new InputError(message));
    }
    if (!pieces.ids.every((id) => id < config.vocabulary)) {
      throw new InputError(
        `The tokenizer of ${name} gives "${textOf(formula)}" a piece that the model has no embedding for. They do not belong together.`,
      );
    }
    const unknown = own.filter((id) => id === tokenizer.unknown).length;
    reading.pieces += own.length;
    reading.unknownPieces += unknown;
    if (unknown) reading.formulasWithUnknown++;
    return pieces;
  }

  return { aligned: formulas.map(read), reading };
}

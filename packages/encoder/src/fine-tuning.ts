// What a program needs to train a model further: its forward pass, its weights and pairs of texts.
import { InputError } from '@mathlens/core/errors';
import type { EncoderConfig } from './architectures/config.ts';
import { parametersOf } from './architectures/lookup.ts';
import type { Checkpoint } from './model.ts';
import { startPieceOf } from './tokenizer/alignment.ts';
import { loadTokenizer } from './tokenizer/tokenizer.ts';
import type { Weights } from './weights/weights.ts';

export type { PieceBatch } from './architectures/family.ts';
export { weightShapes } from './architectures/lookup.ts';
export { hiddenStates } from './compat.ts';
export { forward, type ForwardPass } from './forward.ts';

/** The same model with only these pieces in its vocabulary. The piece `ids[i]` gets the id `i`. */
export function withVocabulary(
  config: EncoderConfig,
  weights: Weights,
  ids: readonly number[],
): { config: EncoderConfig; weights: Weights } {
  const kept = new Map(weights);
  for (const { name } of parametersOf(config).filter(({ rowPerPiece }) => rowPerPiece)) {
    const table = weights.get(name)!;
    const width = table.length / config.vocabulary;
    const rows = new Float32Array(ids.length * width);
    ids.forEach((id, row) => rows.set(table.subarray(id * width, (id + 1) * width), row * width));
    kept.set(name, rows);
  }
  return { config: { ...config, vocabulary: ids.length }, weights: kept };
}

export interface PairTokenizer {
  /** A text's pieces, without special ones. */
  pieces(text: string): number[];
  /** Two texts' pieces as one input of at most `limit`. The longer is cut first, from its end. */
  join(
    first: readonly number[],
    second: readonly number[],
    limit: number,
  ): { ids: number[]; types: number[] };
}

export async function pairTokenizer(checkpoint: Checkpoint): Promise<PairTokenizer> {
  if (checkpoint.arithmetic === 'int8')
    throw new InputError(
      `int8 has no gradients. To fine-tune ${checkpoint.name}, open it in float32.`,
    );
  const files = await checkpoint.tokenizerFiles();
  const tokenizer = loadTokenizer(files, checkpoint.name);
  // Most decoders' tokenizers would put nothing between two texts, so each gets the start piece.
  const start = files.decoder && [startPieceOf({ ...files, model: checkpoint.name })];
  const [before, between, after] = start ? [start, start, []] : tokenizer.pair;
  const secondType = checkpoint.config.tokenTypes > 1 ? 1 : 0;
  return {
    pieces: (text) => tokenizer.pieces(text).map(({ id }) => id),
    join(first, second, limit) {
      const room = limit - before.length - between.length - after.length;
      const half = (first.length > second.length ? Math.ceil : Math.floor)(room / 2);
      const kept = Math.min(first.length, Math.max(half, room - second.length));
      const opening = [...before, ...first.slice(0, kept), ...between];
      const ids = [...opening, ...second.slice(0, room - kept), ...after];
      return { ids, types: ids.map((_, at) => (at < opening.length ? 0 : secondType)) };
    },
  };
}

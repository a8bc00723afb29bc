import type { Checkpoint } from './model.ts';
import { loadTokenizer } from './tokenizer/tokenizer.ts';

export { hiddenStates } from './architectures/transformer.ts';
export { weightShapes } from './weights/weights.ts';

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
  const tokenizer = loadTokenizer(await checkpoint.tokenizerFiles(), checkpoint.name);
  const [before, between, after] = tokenizer.pair;
  const secondType = checkpoint.config.tokenTypes > 1 ? 1 : 0;
  return {
    pieces: (text) => tokenizer.pieces(text).map(({ id }) => id),
    join(first, second, limit) {
      const room = limit - tokenizer.pair.flat().length;
      const half = (first.length > second.length ? Math.ceil : Math.floor)(room / 2);
      const kept = Math.min(first.length, Math.max(half, room - second.length));
      const opening = [...before, ...first.slice(0, kept), ...between];
      const ids = [...opening, ...second.slice(0, room - kept), ...after];
      return { ids, types: ids.map((_, at) => (at < opening.length ? 0 : secondType)) };
    },
  };
}

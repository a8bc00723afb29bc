import type { Checkpoint } from './model.ts';
import { loadTokenizer } from './tokenizer.ts';

export { hiddenStates } from './transformer.ts';
export { weightShapes } from './weights.ts';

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
  const pieces = (text: string): number[] =>
    tokenizer.encode(text, null, { add_special_tokens: false });
  // The special pieces are those around two texts of one piece each.
  const [framed, x] = [tokenizer.encode('x', 'x'), pieces('x')[0]!];
  const [left, right] = [framed.indexOf(x), framed.lastIndexOf(x)];
  const secondType = Math.min(1, checkpoint.config.tokenTypes - 1);
  return {
    pieces,
    join(first, second, limit) {
      const room = limit - (framed.length - 2);
      const half = (first.length > second.length ? Math.ceil : Math.floor)(room / 2);
      const kept = Math.min(first.length, Math.max(half, room - second.length));
      const opening = [
        ...framed.slice(0, left),
        ...first.slice(0, kept),
        ...framed.slice(left + 1, right),
      ];
      const ids = [...opening, ...second.slice(0, room - kept), ...framed.slice(right + 1)];
      return { ids, types: ids.map((_, at) => (at < opening.length ? 0 : secondType)) };
    },
  };
}

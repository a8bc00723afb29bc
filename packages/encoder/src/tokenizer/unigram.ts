import type { ScoredPiece } from './tokenizer-format.ts';

/** A word's pieces in order, each with the number of UTF-16 units that it covers. */
export type Cuts = { id: number | undefined; length: number }[];

/** How far below the rarest piece SentencePiece scores a character that it does not know. */
const unknownPenalty = 10;

/**
 * The cut of a word whose scores have the largest sum. The library's own cannot match a piece
 * beyond U+FFFF, and does not say how much of the word an unknown piece stands for.
 */
export function unigramCutter(
  vocabulary: readonly ScoredPiece[],
  ids: ReadonlyMap<string, number>,
  unknown: number | undefined,
): (word: string) => Cuts {
  const longest = vocabulary.reduce((most, [piece]) => Math.max(most, piece.length), 2);
  const unknownScore =
    vocabulary.reduce((least, [, score]) => Math.min(least, score), Infinity) - unknownPenalty;
  return (word) => {
    // For each place, the last piece of the best cut that ends there.
    const best = [{ id: unknown, length: 0, score: 0 }];
    let start = 0;
    for (const character of word) {
      for (let length = 1; length <= Math.min(longest, word.length - start); length++) {
        const id = ids.get(word.slice(start, start + length));
        if (id === undefined && length !== character.length) continue;
        const score = best[start]!.score + (id === undefined ? unknownScore : vocabulary[id]![1]);
        if (score > (best[start + length]?.score ?? -Infinity))
          best[start + length] = { id: id ?? unknown, length, score };
      }
      start += character.length;
    }
    const cuts: Cuts = [];
    for (let end = word.length; end > 0; end -= best[end]!.length) {
      const { id, length } = best[end]!;
      if (id === unknown && cuts[0] && cuts[0].id === unknown) cuts[0].length += length;
      else cuts.unshift({ id, length });
    }
    return cuts;
  };
}

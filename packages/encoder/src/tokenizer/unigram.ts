import { bytePieces, type Cut, type Cutter, type Vocabulary } from './cuts.ts';
import type { ScoredPiece, TokenizerModel } from './tokenizer-format.ts';

/** How far below the rarest piece SentencePiece scores a character that it does not know. */
const unknownPenalty = 10;

/**
 * The cut of a word whose scores have the largest sum. The library's own cannot match a piece
 * beyond U+FFFF, and does not say how much of the word an unknown piece stands for.
 */
export function unigramCutter(model: TokenizerModel, vocabulary: Vocabulary): Cutter {
  const scored = model.vocab as ScoredPiece[];
  const longest = scored.reduce((most, [piece]) => Math.max(most, piece.length), 2);
  const unknownScore =
    scored.reduce((least, [, score]) => Math.min(least, score), Infinity) - unknownPenalty;
  const unknown = model.unk_id ?? -1;

  function spelled(word: string, { start, end }: Cut): Cut[] {
    const text = word.slice(start, end);
    const bytes = model.byte_fallback && !vocabulary.ids.has(text) && bytePieces(text, vocabulary);
    return (bytes || [vocabulary.unknownFor(text)]).map((id) => ({ id, start, end }));
  }

  return (word) => {
    // For each place, the last piece of the best cut that ends there.
    const best = [{ id: unknown, start: 0, score: 0 }];
    let start = 0;
    for (const character of word) {
      for (let length = 1; length <= Math.min(longest, word.length - start); length++) {
        const id = vocabulary.ids.get(word.slice(start, start + length));
        if (id === undefined && length !== character.length) continue;
        const score = best[start]!.score + (id === undefined ? unknownScore : scored[id]![1]);
        if (score > (best[start + length]?.score ?? -Infinity))
          best[start + length] = { id: id ?? unknown, start, score };
      }
      start += character.length;
    }
    const cuts: Cut[] = [];
    for (let end = word.length; end > 0; end = best[end]!.start) {
      const { id, start } = best[end]!;
      if (id === unknown && cuts[0]?.id === unknown) cuts[0].start = start;
      else cuts.unshift({ id, start, end });
    }
    return cuts.flatMap((cut) => (cut.id === unknown ? spelled(word, cut) : cut));
  };
}

// Byte-pair encoding. The library's own merges before it looks for unknown characters, and knows
// no prefix, and no piece with a space in it.
import { bytePieces, type Cut, type Cutter, type Vocabulary } from './cuts.ts';
import type { TokenizerModel } from './tokenizer-format.ts';

/** A word's characters as pieces. With no `unk_token`, an unknown character is dropped. */
function characterCuts(word: string, model: TokenizerModel, vocabulary: Vocabulary): Cut[] {
  const cuts: Cut[] = [];
  // As in Python, an unknown piece is held back until the next character that is in the vocabulary.
  let unknown: Cut | undefined;
  let end = 0;
  for (const character of word) {
    const start = end;
    end += character.length;
    const prefix = start > 0 ? model.continuing_subword_prefix : '';
    const suffix = end === word.length ? model.end_of_word_suffix : '';
    const piece = (prefix ?? '') + character + (suffix ?? '');
    const id = vocabulary.ids.get(piece);
    if (id !== undefined) {
      if (unknown) cuts.push(unknown);
      unknown = undefined;
      cuts.push({ id, start, end });
      continue;
    }
    const bytes = model.byte_fallback && bytePieces(piece, vocabulary);
    if (bytes) cuts.push(...bytes.map((byte) => ({ id: byte, start, end })));
    else if (unknown && model.fuse_unk) unknown.end = end;
    else if (typeof model.unk_token === 'string') {
      if (unknown) cuts.push(unknown);
      unknown = { id: vocabulary.unknownFor(character), start, end };
    }
  }
  return unknown ? [...cuts, unknown] : cuts;
}

/** A pair of ids as one number. */
const pairKey = (left: number, right: number): number => left * 2 ** 26 + right;

/** The rank of each pair that merges, and for each rank the id of the merged piece. */
function mergeTable(
  { merges = [], continuing_subword_prefix: prefix }: TokenizerModel,
  { ids }: Vocabulary,
): { ranks: Map<number, number>; merged: number[] } {
  const ranks = new Map<number, number>();
  const merged: number[] = [];
  for (const merge of merges) {
    if (typeof merge === 'string' && merge.startsWith('#version')) continue;
    const pair = typeof merge === 'string' ? merge.split(' ') : merge;
    const [first = '', second = ''] = pair;
    const [left, right] = [ids.get(first), ids.get(second)];
    const whole = ids.get(first + second.slice(prefix?.length));
    if (pair.length !== 2 || left === undefined || right === undefined || whole === undefined) {
      throw new Error(
        `its merge ${JSON.stringify(merge)} is not two pieces of its vocabulary that join to a third`,
      );
    }
    ranks.set(pairKey(left, right), merged.push(whole) - 1);
  }
  return { ranks, merged };
}

export function bytePairCutter(model: TokenizerModel, vocabulary: Vocabulary): Cutter {
  if (model.dropout)
    throw new Error('the dropout of its BPE makes its pieces random. Set that to null');
  const { ranks, merged } = mergeTable(model, vocabulary);
  const never = merged.length;
  return (word) => {
    const whole = model.ignore_merges ? vocabulary.ids.get(word) : undefined;
    if (whole !== undefined) return [{ id: whole, start: 0, end: word.length }];
    const cuts = characterCuts(word, model, vocabulary);
    const rankAt = (at: number): number =>
      at + 1 < cuts.length ? (ranks.get(pairKey(cuts[at]!.id, cuts[at + 1]!.id)) ?? never) : never;
    // The rank of each piece's merge with the next. The lowest goes first, and of those the leftmost.
    const next = cuts.map((_, at) => rankAt(at));
    while (cuts.length > 1) {
      let best = 0;
      for (let at = 1; at < next.length; at++) if (next[at]! < next[best]!) best = at;
      if (next[best] === never) break;
      const [{ start }, { end }] = [cuts[best]!, cuts[best + 1]!];
      cuts.splice(best, 2, { id: merged[next[best]!]!, start, end });
      next.splice(best, 2, rankAt(best));
      if (best > 0) next[best - 1] = rankAt(best - 1);
    }
    return cuts;
  };
}

// The texts that a model reads in order to predict each piece of a formula once.
import type { Span } from '../formula.ts';
import { runsOf, type Pieces } from '../tokenizer/alignment.ts';
import { maskStride } from './mask-stride.ts';

export interface Text {
  ids: number[];
  /** Where the formula's own pieces lie, without special pieces and markers. */
  span: Span;
  /** The state at `place` is to predict the piece `id`, which is the formula's `piece`th. */
  targets: { place: number; id: number; piece: number }[];
}

function spanOf(pieces: Pieces): Span {
  const runs = runsOf(pieces);
  return [Math.min(...runs.map(([start]) => start)), Math.max(...runs.map(([, end]) => end))];
}

/** For each of a formula's pieces, the first token that it is part of, or −1 as for a space. */
export function tokensOfPieces(pieces: Pieces): number[] {
  const [runs, [first, end]] = [runsOf(pieces), spanOf(pieces)];
  return Array.from({ length: end - first }, (_, piece) =>
    runs.findIndex(([from, to]) => from <= first + piece && first + piece < to),
  );
}

/** A decoder predicts all pieces in one pass. With a `mask`, each pass hides some of them. */
export function textsOf(pieces: Pieces, mask: number | undefined): Text[] {
  const { ids } = pieces;
  const span = spanOf(pieces);
  const own = ids.slice(...span).map((id, piece) => ({ place: span[0] + piece, id, piece }));
  if (mask === undefined)
    return [{ ids, span, targets: own.map((one) => ({ ...one, place: one.place - 1 })) }];
  return own.slice(0, maskStride).map((_, pass) => {
    const targets = own.filter(({ piece }) => piece % maskStride === pass);
    const masked = [...ids];
    for (const { place } of targets) masked[place] = mask;
    return { ids: masked, span, targets };
  });
}

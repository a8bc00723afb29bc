// What a tokenizer's model makes of one word.
import { InputError } from '@mathlens/core/errors';

/** A piece, and the UTF-16 units of its word that it covers. */
export interface Cut {
  id: number;
  start: number;
  end: number;
}

export type Cutter = (word: string) => Cut[];

export interface Vocabulary {
  ids: ReadonlyMap<string, number>;
  /** The id of the unknown piece, to stand for this text. It throws if there is none. */
  unknownFor(text: string): number;
}

export const noUnknownPiece = (model: string, text: string): InputError =>
  new InputError(
    `The tokenizer of ${model} has no piece for ${JSON.stringify(text)}, and no unknown piece in its vocabulary. Leave out the formulas that have it, or mend the unk_token or unk_id in tokenizer.json.`,
  );

/** The pieces such as `<0x0A>` that spell a text in UTF-8, if the vocabulary has them all. */
export function bytePieces(text: string, { ids }: Vocabulary): number[] | undefined {
  const pieces = Array.from(Buffer.from(text), (byte) =>
    ids.get(`<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`),
  );
  return pieces.every((id) => id !== undefined) ? pieces : undefined;
}
